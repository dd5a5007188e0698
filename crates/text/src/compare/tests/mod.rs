mod examples;
mod oracle;
mod properties;
