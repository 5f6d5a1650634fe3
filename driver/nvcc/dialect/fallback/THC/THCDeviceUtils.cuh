// PyTorch's Python package has this older name for the header below, and
// conda's libtorch does not.

#include <ATen/cuda/DeviceUtils.cuh>
