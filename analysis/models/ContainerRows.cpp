// `std::optional`, and the containers of Thrust and of RMM, which own device
// memory. A method that is not listed and is not const makes the container
// unknown.

#include "analysis/models/ClassRows.h"

namespace cudatidy::models {

// Another allocator may give any kind of memory.
#define VECTOR                                                                 \
  "thrust::device_vector<device_allocator> "                                   \
  "thrust::detail::vector_base<device_allocator>"
#define BUFFER "rmm::device_buffer rmm::device_uvector"

static constexpr ClassRow Rows[] = {
    {VECTOR, "constructor", "int",
     "this.space = 1; this.extent = $0; this.pointer = allocate($0 * element); "
     "fill(this.pointer); unseen()"},
    {VECTOR, "destructor", "", "release(this.pointer); unseen()"},
    {VECTOR, "size", "", "result = this.extent"},
    {VECTOR, "data", "",
     "result.pointer = this.pointer; resident(this.pointer)"},
    {VECTOR, "begin end cbegin cend", "", "escape(this.pointer)"},
    {"thrust", "raw_pointer_cast", "device_ptr", "result = $0.pointer"},
    {"thrust::pointer", "get", "", "result = this.pointer"},

    // An optional handle is followed for as long as it is only passed on.
    {"std::optional<pointer>", "constructor", "pointer -", "this.pointer = $0"},
    {"std::optional<pointer>", "operator* operator-> value", "",
     "forget(this)"},
    {"std::optional<pointer>", "value_or", "", "forget(this); escape($0)"},

    // A memory resource may give managed memory, so the side is not known.
    {"rmm::device_buffer", "constructor", "int cuda_stream_view|stream_ref",
     "this.extent = $0; this.pointer = allocate($0)"},
    {"rmm::device_uvector", "constructor", "int cuda_stream_view|stream_ref",
     "this.extent = $0; this.pointer = allocate($0 * element)"},
    {BUFFER, "destructor", "", "release(this.pointer)"},
    {BUFFER, "size ssize", "", "result = this.extent"},
    {BUFFER, "data begin cbegin", "", "result = this.pointer"},
    {"rmm::cuda_stream_view", "constructor", "pointer", "this.stream = $0"},
    {"rmm::cuda_stream_view", "value conversion", "", "result = this.stream"},
    {"rmm::cuda_stream_view", "synchronize", "", "wait(this.stream); unseen()"},
};

ArrayRef<ClassRow> containerRows() { return Rows; }

} // namespace cudatidy::models
