[package]
name = "helpers"
# The one pin of the compiler: CI installs this version, which is the one inside function-kcl.
edition = "v0.12.3"
version = "0.1.0"
