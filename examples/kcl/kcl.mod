# For the editor and the command line. In the cluster, KclStep's `modules` gives the same dependency.
[package]
name = "topics"

[dependencies]
helpers = { path = "helpers" }
