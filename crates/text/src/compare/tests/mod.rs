mod examples;
mod markers;
mod oracle;
mod properties;
