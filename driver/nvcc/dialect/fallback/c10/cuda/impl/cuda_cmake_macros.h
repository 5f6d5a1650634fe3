// A build of PyTorch for the CPU has the headers for CUDA, but does not
// generate this one. Nothing in it matters to a parse.
