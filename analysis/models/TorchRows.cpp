// PyTorch's tensors, options, guards and streams.

#include "analysis/models/ClassRows.h"

namespace cudatidy::models {

#define TENSOR "at::Tensor at::TensorBase"
#define FUNCTIONS "at torch"
#define SIZES "c10::ArrayRef<int> c10::HeaderOnlyArrayRef<int>"
#define TENSORS "c10::ArrayRef<Tensor> c10::HeaderOnlyArrayRef<Tensor>"
#define OPTIONS "c10::TensorOptions"
#define OPTIONAL                                                               \
  "std::optional<Tensor> std::optional<Device> std::optional<ScalarType> "     \
  "std::optional<TypeMeta>"
#define DEVICE_GUARD                                                           \
  "c10::cuda::CUDAGuard c10::cuda::OptionalCUDAGuard c10::DeviceGuard "        \
  "c10::OptionalDeviceGuard"
#define STREAM_GUARD                                                           \
  "c10::cuda::CUDAStreamGuard c10::cuda::OptionalCUDAStreamGuard "             \
  "c10::cuda::CUDAMultiStreamGuard c10::StreamGuard c10::OptionalStreamGuard"
#define STREAM "c10::cuda::CUDAStream"

// Pieces of scripts. Options that are not set come from a default: for a new
// tensor that is the host, and the element type that the program has chosen.
#define NO_OPTIONS(To) To ".dtype = -1; " To ".space = -1; " To ".device = -1; "
#define ON_DEVICE_OF(To, From)                                                 \
  To ".space = " From ".space; " To ".device = " From ".device; "
#define NEW(Options)                                                           \
  "result.shape = $0.shape; result.contiguous = 1; "                           \
  "result.dtype = or(" Options ".dtype, unknown); "                            \
  "result.space = or(" Options ".space, 0); "                                  \
  "result.device = or(" Options ".device, thread.device); "
#define AS(Model, Options)                                                     \
  "result.dtype = or(" Options ".dtype, " Model ".dtype); "                    \
  "result.space = or(" Options ".space, " Model ".space); "                    \
  "result.device = or(" Options ".device, if(or(" Options                      \
  ".space, -2) == -2, " Model ".device, thread.device)); "
// A dense tensor's copy has its strides.
#define SHAPED_AS(Model)                                                       \
  "result.shape = " Model ".shape; "                                           \
  "result.contiguous = if(" Model ".contiguous, 1, unknown); "
#define EMPTY "result.pointer = storage(result); "
#define FILLED EMPTY "fill(result.pointer); unseen()"
// The result may be the tensor itself, or a copy of it.
#define CONVERTED SHAPED_AS("this") "escape(this); unseen(); "

static constexpr ClassRow Rows[] = {
    // A tensor is a handle: its copies share the elements.
    {TENSOR, "constructor", "Tensor|TensorBase -", "this = $0"},
    {TENSOR, "constructor", "-", "this.defined = 0"},
    {TENSOR, "operator=", "Tensor|TensorBase",
     "escape(this); this = $0; result = this"},
    {TENSOR, "destructor", "", "release(this.pointer)"},

    // What a tensor is.
    {TENSOR, "defined", "", "result = if(this.defined, 1, 0)"},
    {TENSOR, "dim ndimension", "", "result = rank(this)"},
    {TENSOR, "size", "int", "result = size(this, $0)"},
    {TENSOR, "sizes", "", "result.shape = this.shape"},
    {TENSOR, "numel", "", "result = count(this)"},
    {TENSOR, "nbytes", "", "result = count(this) * itemsize(this.dtype)"},
    {TENSOR, "element_size itemsize", "", "result = itemsize(this.dtype)"},
    {TENSOR, "stride", "int", "result = stride(this, $0)"},
    {TENSOR, "strides", "", "stride(this, unknown)"},
    {TENSOR, "is_contiguous", "",
     "layout(this); result = if(if($0, unknown, this.contiguous), 1, 0)"},
    {TENSOR, "is_non_overlapping_and_dense suggest_memory_format", "",
     "layout(this)"},
    {TENSOR, "scalar_type", "", "result = this.dtype"},
    {TENSOR, "is_cuda", "", "result = this.space == 1"},
    {TENSOR, "is_cpu", "", "result = this.space == 0"},
    {TENSOR, "get_device", "", "result = this.device"},
    {TENSOR, "dtype device options", "",
     "result.dtype = this.dtype; " ON_DEVICE_OF("result", "this")},
    {TENSOR, "type", "", "result = this"},
    {TENSOR,
     "requires_grad storage_offset layout is_floating_point is_complex "
     "is_signed is_sparse is_quantized is_meta is_same is_alias_of "
     "has_storage toString",
     "", ""},
    {"at::DeprecatedTypeProperties", "scalarType", "", "result = this.dtype"},
    {"at::DeprecatedTypeProperties", "is_cuda", "", "result = this.space == 1"},
    {"at::native", "canUse32BitIndexMath", "",
     "layout($0); result = count($0) < $1"},

    // Its elements.
    {TENSOR, "data_ptr mutable_data_ptr const_data_ptr", "",
     "result = data(this)"},
    // Without a type, it gives a tensor.
    {TENSOR, "data", "-",
     "escape(if(element, 0, this.pointer)); done(element == 0); result = "
     "data(this)"},
    {TENSOR, "*packed_accessor packed_accessor32 packed_accessor64", "",
     "layout(this); axes(this); result.data_ = data(this)"},
    {TENSOR, "accessor", "", "stride(this, unknown); escape(this)"},

    // New tensors.
    {FUNCTIONS, "empty", "ArrayRef TensorOptions",
     NEW("$1") "result.contiguous = if($2.engaged, unknown, 1); " EMPTY},
    {FUNCTIONS, "zeros ones rand randn", "ArrayRef TensorOptions",
     NEW("$1") FILLED},
    {FUNCTIONS, "full", "ArrayRef Scalar TensorOptions", NEW("$2") FILLED},
    {FUNCTIONS, "empty_like", "Tensor TensorOptions",
     SHAPED_AS("$0") AS("$0", "$1") EMPTY},
    {FUNCTIONS, "zeros_like ones_like rand_like randn_like",
     "Tensor TensorOptions", SHAPED_AS("$0") AS("$0", "$1") FILLED},
    {FUNCTIONS, "full_like", "Tensor Scalar TensorOptions",
     SHAPED_AS("$0") AS("$0", "$2") FILLED},
    {TENSOR, "new_empty", "ArrayRef TensorOptions",
     NEW("$1") AS("this", "$1") EMPTY},
    {TENSOR, "new_zeros new_ones", "ArrayRef TensorOptions",
     NEW("$1") AS("this", "$1") FILLED},
    {TENSOR, "new_full", "ArrayRef Scalar TensorOptions",
     NEW("$2") AS("this", "$2") FILLED},

    // Copies and views.
    {TENSOR, "contiguous", "",
     "result = this; done(if($0, 0, this.contiguous)); escape(this); "
     "result.contiguous = if($0, unknown, 1); result.strides = unknown; " EMPTY
     "fill(result.pointer)"},
    {TENSOR, "clone", "", SHAPED_AS("this") AS("this", "this") FILLED},
    {TENSOR, "cpu", "",
     CONVERTED "result.dtype = this.dtype; result.space = 0"},
    {TENSOR, "cuda", "",
     CONVERTED "result.dtype = this.dtype; result.space = 1"},
    {TENSOR, "to toType", "ScalarType",
     CONVERTED "result.dtype = $0; " ON_DEVICE_OF("result", "this")},
    {TENSOR, "to", "TensorOptions|Tensor", CONVERTED AS("this", "$0")},
    {TENSOR, "detach", "", "result = this"},
    {TENSOR, "view", "ArrayRef",
     "result = this; result.shape = reshape($0, this); "
     "result.strides = unknown"},
    {TENSOR, "reshape", "ArrayRef",
     "result = this; result.shape = reshape($0, this); "
     "result.strides = unknown; done(this.contiguous); escape(this); "
     "result.pointer = unknown; result.contiguous = unknown"},
    {TENSOR, "squeeze unsqueeze", "",
     "result = this; result.shape = unknown; result.strides = unknown"},
    {TENSOR, "t transpose permute", "",
     "layout(this); result = this; result.shape = unknown; "
     "result.strides = unknown; result.contiguous = unknown"},

    // Any other method may read, write or keep the elements.
    {TENSOR,
     "resize_ resize_as_ set_ set_data reset squeeze_ unsqueeze_ t_ transpose_ "
     "swapaxes_ swapdims_ as_strided_ unsafeGetTensorImpl "
     "unsafeReleaseTensorImpl",
     "", "forget(this); unseen()"},
    {TENSOR, "*_", "", "escape(this); unseen(); result = this"},
    {TENSOR, "*", "", "escape(this); unseen()"},

    // Lists of sizes and of tensors.
    {SIZES, "constructor", "initializer_list|int -", "this.shape = list($0)"},
    {SIZES, "operator[] at", "", "result = size(this, $0)"},
    {SIZES, "front", "", "result = size(this, 0)"},
    {SIZES, "back", "", "result = size(this, -1)"},
    {SIZES, "size", "", "result = rank(this)"},
    {TENSORS, "operator[] at", "", "result = this.pointer + $0 * element"},

    // An optional value has the address of its holder.
    {OPTIONAL " std::optional<MemoryFormat>", "constructor", "nullopt_t",
     "this.engaged = 0"},
    {OPTIONAL, "constructor", "ScalarType -", "this.dtype = $0"},
    {OPTIONAL, "constructor", "Tensor|Device|TypeMeta -",
     "this = $0; this.engaged = 1"},
    {"std::optional<Tensor>", "constructor", "optional -", "this = $0"},
    {"std::optional<Tensor>", "has_value conversion", "",
     "result = if(this.engaged, 1, 0)"},
    {"std::optional<Tensor> std::optional<Device>",
     "value operator* operator->", "", "result = this"},

    // Options, devices and element types.
    {OPTIONS, "constructor", "-", NO_OPTIONS("this")},
    {OPTIONS, "constructor", "ScalarType|TypeMeta -",
     NO_OPTIONS("this") "this.dtype = $0.dtype"},
    {OPTIONS, "constructor", "Device -",
     NO_OPTIONS("this") ON_DEVICE_OF("this", "$0")},
    {OPTIONS, "constructor", "DeviceType -",
     NO_OPTIONS("this") "this.space = $0"},
    {OPTIONS, "dtype", "optional", "result = this; result.dtype = $0.dtype"},
    {OPTIONS, "device", "optional|Device -",
     "result = this; " ON_DEVICE_OF("result", "$0")},
    {OPTIONS, "device", "DeviceType -",
     "result = this; result.space = $0; result.device = -1"},
    {OPTIONS, "device", "DeviceType int -",
     "result = this; result.space = $0; result.device = $1"},
    {OPTIONS, "dtype device", "-", "result = this"},
    {OPTIONS, "requires_grad layout", "optional", "result = this"},
    {"c10", "dtype", "ScalarType|TypeMeta",
     NO_OPTIONS("result") "result.dtype = $0.dtype"},
    {"c10", "device", "Device",
     NO_OPTIONS("result") ON_DEVICE_OF("result", "$0")},
    {"c10::Device", "constructor", "DeviceType",
     "this.space = $0; this.device = $1"},
    {"c10::Device", "is_cuda", "", "result = this.space == 1"},
    {"c10::Device", "is_cpu", "", "result = this.space == 0"},
    {"c10::Device", "type", "", "result = this.space"},
    {"c10::Device", "index", "", "result = this.device"},
    {"c10::Device", "operator==", "",
     "result = if(this.space == $0.space, this.device == $0.device, 0)"},
    {"c10::Device", "operator!=", "",
     "result = if(this.space == $0.space, this.device == $0.device, 0) == 0"},
    {"at", "device_of", "Tensor|optional", ON_DEVICE_OF("result", "$0")},
    {"c10 caffe2", "operator==", "ScalarType|TypeMeta ScalarType|TypeMeta",
     "result = $0.dtype == $1.dtype"},
    {"c10 caffe2", "operator!=", "ScalarType|TypeMeta ScalarType|TypeMeta",
     "result = $0.dtype == $1.dtype == 0"},
    {"c10", "elementSize", "ScalarType", "result = itemsize($0)"},
    // AT_DISPATCH switches on this.
    {"detail", "scalar_type", "ScalarType|DeprecatedTypeProperties",
     "result = $0.dtype"},

    // The current device and the current stream.
    {DEVICE_GUARD, "constructor", "-", "this.device = thread.device"},
    {DEVICE_GUARD, "constructor", "",
     "this.device = thread.device; thread.device = $0.device"},
    {DEVICE_GUARD, "set_device reset_device set_index", "",
     "thread.device = $0.device"},
    {DEVICE_GUARD, "destructor", "", "thread.device = this.device"},
    {STREAM_GUARD, "constructor", "",
     "this.device = thread.device; this.stream = thread.stream; "
     "thread.device = unknown; thread.stream = $0.stream"},
    {STREAM_GUARD, "destructor", "",
     "thread.device = this.device; thread.stream = this.stream"},
    {"c10::cuda", "current_device", "", "result = thread.device"},
    {"c10::cuda", "set_device", "", "thread.device = $0"},
    {"c10::cuda", "getCurrentCUDAStream", "", "result.stream = thread.stream"},
    {"c10::cuda", "setCurrentCUDAStream", "", "thread.stream = $0.stream"},
    {"c10::cuda", "stream_synchronize", "", "wait($0); unseen()"},
    {STREAM, "stream conversion", "", "result = this.stream"},
    {STREAM, "unwrap", "", "result = this"},
    {STREAM, "synchronize", "", "wait(this.stream); unseen()"},
    {"at::cuda",
     "getCurrentDeviceProperties getDeviceProperties warp_size "
     "getCurrentCUDABlasHandle getCurrentCUDABlasLtHandle "
     "getCurrentCUDASparseHandle getCurrentCUDASolverDnHandle",
     "", ""},

    // C10_CUDA_CHECK. TORCH_CHECK needs no row: it calls what does not return.
    {"c10::cuda", "c10_cuda_check_implementation", "", "check($0)"},
};

ArrayRef<ClassRow> torchRows() { return Rows; }

const ScalarType *findScalarType(int64_t Type) {
  static constexpr std::pair<int64_t, ScalarType> Types[] = {
      {0, {"uint8", 1, false}},  {1, {"int8", 1, false}},
      {2, {"int16", 2, false}},  {3, {"int32", 4, false}},
      {4, {"int64", 8, false}},  {5, {"float16", 2, true}},
      {6, {"float32", 4, true}}, {7, {"float64", 8, true}},
      {11, {"bool", 1, false}},  {15, {"bfloat16", 2, true}}};
  for (const auto &[Number, Described] : Types)
    if (Number == Type)
      return &Described;
  return nullptr;
}

} // namespace cudatidy::models
