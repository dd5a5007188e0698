mod compressed;
mod noise;
mod signal;
mod support;
mod wav;
