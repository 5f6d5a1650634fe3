#include "analysis/models/Rows.h"

namespace cudatidy::models {

using E = Effect;
using F = Family;

// Handles that are made by `XCreate` and ended by `XDestroy`, and the buffers
// of the libraries' computations, need no row: Rules.cpp finds them.
static constexpr Row Rows[] = {
    // The C library.
    {"malloc valloc", E::Acquire, "bytes", F::Heap},
    {"calloc", E::Acquire, "count bytes zeroes", F::Heap},
    {"aligned_alloc memalign", E::Acquire, "_ bytes", F::Heap},
    {"posix_memalign", E::Acquire, "new _ bytes", F::Heap},
    {"strdup strndup", E::Acquire, "host-in", F::Heap},
    {"realloc", E::Reallocate, "old bytes", F::Heap},
    // It reallocates the buffer if that is too short.
    {"__cxa_demangle", E::None, "host-in kept"},
    {"free", E::Release, "old", F::Heap},
    {"memcpy memmove __builtin_memcpy", E::Copy, "host-out host-in bytes"},
    {"memset __builtin_memset", E::Fill, "host-out value bytes"},
    {"memcmp", E::None, "host-in host-in bytes"},
    {"fread", E::None, "host-out bytes count"},
    {"fwrite", E::None, "host-in bytes count"},
    {"printf fprintf puts fputs perror fflush", E::Print},
    {"exit", E::Exit, "value"},

    // Memory.
    {"cudaMalloc cudaMallocAsync cuMemAlloc cuMemAllocAsync", E::Acquire,
     "new bytes", F::Device},
    {"cudaMallocFromPoolAsync cuMemAllocFromPoolAsync", E::Acquire, "new bytes",
     F::Pooled},
    {"cudaMallocPitch cudaMalloc3D cuMemAllocPitch", E::Acquire, "new",
     F::Device},
    {"cudaMallocManaged cuMemAllocManaged", E::Acquire, "new bytes",
     F::Managed},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", E::Acquire,
     "new bytes", F::Pinned},
    {"cudaMallocArray cudaMalloc3DArray cuArrayCreate cuArray3DCreate",
     E::Acquire, "new", F::Array},
    {"cudaMallocMipmappedArray cuMipmappedArrayCreate", E::Acquire, "new",
     F::MipmappedArray},
    {"ncclMemAlloc", E::Acquire, "new bytes", F::Collective},
    {"cufftXtMalloc", E::Acquire, "_ new", F::MultiGpu},
    {"cudaFree cuMemFree", E::Release, "old blocks", F::Device},
    {"cudaFreeAsync cuMemFreeAsync", E::Release, "old", F::Device},
    {"cudaFreeHost cuMemFreeHost", E::Release, "old blocks", F::Pinned},
    {"cudaFreeArray cuArrayDestroy", E::Release, "old blocks", F::Array},
    {"cudaFreeMipmappedArray cuMipmappedArrayDestroy", E::Release, "old blocks",
     F::MipmappedArray},
    {"ncclMemFree", E::Release, "old", F::Collective},
    {"cufftXtFree", E::Release, "old", F::MultiGpu},
    {"cudaHostRegister cuMemHostRegister", E::Pin, "data"},
    // These take any address, to tell whether it is memory of CUDA's.
    {"cudaPointerGetAttributes", E::None, "host-out data"},
    {"cudaHostUnregister cuMemHostUnregister", E::None, "_ blocks"},
    {"cudaHostGetDevicePointer cuMemHostGetDevicePointer", E::Alias,
     "new data"},

    // Copies and fills.
    {"cudaMemcpy", E::Copy, "out in bytes kind blocks"},
    {"cudaMemcpyAsync", E::Copy, "out in bytes kind"},
    {"cudaMemcpy2D", E::Copy, "out _ in _ _ _ kind blocks"},
    {"cudaMemcpy2DAsync", E::Copy, "out _ in _ _ _ kind"},
    {"cudaMemcpyToSymbol", E::Copy, "symbol-out in bytes offset kind blocks"},
    {"cudaMemcpyToSymbolAsync", E::Copy, "symbol-out in bytes offset kind"},
    {"cudaMemcpyFromSymbol", E::Copy, "out symbol-in bytes offset kind blocks"},
    {"cudaMemcpyFromSymbolAsync", E::Copy, "out symbol-in bytes offset kind"},
    {"cudaMemcpyToArray", E::Copy, "_ _ _ in bytes kind blocks"},
    {"cudaMemcpyToArrayAsync", E::Copy, "_ _ _ in bytes kind"},
    {"cudaMemcpyFromArray", E::Copy, "out _ _ _ bytes kind blocks"},
    {"cudaMemcpyFromArrayAsync", E::Copy, "out _ _ _ bytes kind"},
    {"cudaMemcpy2DToArray", E::Copy, "_ _ _ in _ _ _ kind blocks"},
    {"cudaMemcpy2DToArrayAsync", E::Copy, "_ _ _ in _ _ _ kind"},
    {"cudaMemcpy2DFromArray", E::Copy, "out _ _ _ _ _ _ kind blocks"},
    {"cudaMemcpy2DFromArrayAsync", E::Copy, "out _ _ _ _ _ _ kind"},
    {"cudaMemcpyPeer cuMemcpyPeer", E::Copy,
     "device-out _ device-in _ bytes serializes"},
    {"cudaMemcpyPeerAsync cuMemcpyPeerAsync", E::Copy,
     "device-out _ device-in _ bytes"},
    {"cuMemcpy", E::Copy, "any-out any-in bytes blocks"},
    {"cuMemcpyAsync", E::Copy, "any-out any-in bytes"},
    {"cuMemcpyHtoD", E::Copy, "device-out host-in bytes blocks"},
    {"cuMemcpyHtoDAsync", E::Copy, "device-out host-in bytes"},
    {"cuMemcpyDtoH", E::Copy, "host-out device-in bytes blocks"},
    {"cuMemcpyDtoHAsync", E::Copy, "host-out device-in bytes"},
    {"cuMemcpyDtoD cuMemcpyDtoDAsync", E::Copy, "device-out device-in bytes"},
    {"cudaMemcpy3D cuMemcpy2D cuMemcpy2DUnaligned cuMemcpy3D cuMemcpyAtoH "
     "cuMemcpyHtoA",
     E::Compute, "blocks"},
    {"cudaMemcpy3DPeer cuMemcpy3DPeer", E::Compute, "blocks serializes"},
    {"cublasSetVector", E::Copy, "count bytes any-in _ device-out blocks"},
    {"cublasSetVectorAsync", E::Copy, "count bytes any-in _ device-out"},
    {"cublasGetVector", E::Copy, "count bytes device-in _ any-out blocks"},
    {"cublasGetVectorAsync", E::Copy, "count bytes device-in _ any-out"},
    {"cublasSetMatrix", E::Copy, "_ _ _ any-in _ device-out blocks"},
    {"cublasSetMatrixAsync", E::Copy, "_ _ _ any-in _ device-out"},
    {"cublasGetMatrix", E::Copy, "_ _ _ device-in _ any-out blocks"},
    {"cublasGetMatrixAsync", E::Copy, "_ _ _ device-in _ any-out"},
    {"cufftXtMemcpy", E::None, "blocks"},
    {"cudaMemset cuMemsetD8", E::Fill,
     "device-out value bytes blocks-if-pinned"},
    {"cudaMemsetAsync cuMemsetD8Async", E::Fill, "device-out value bytes"},
    {"cudaMemset2D", E::Fill, "device-out _ value blocks-if-pinned"},
    {"cudaMemset2DAsync", E::Fill, "device-out _ value"},
    {"cudaMemset3D cudaMemset3DAsync", E::Fill, "_ value"},
    {"cuMemsetD16 cuMemsetD32 cuMemsetD2D8 cuMemsetD2D16 cuMemsetD2D32",
     E::Fill, "device-out blocks-if-pinned"},
    {"cuMemsetD16Async cuMemsetD32Async cuMemsetD2D8Async cuMemsetD2D16Async "
     "cuMemsetD2D32Async",
     E::Fill, "device-out"},

    {"cudaMemcpyBatchAsync cuMemcpyBatchAsync", E::CopyBatch,
     "_ data _ count attributes breaks-capture"},

    // MPI takes a buffer on either side, and knows nothing of streams.
    {"MPI_Send MPI_Isend MPI_Ssend MPI_Issend MPI_Bsend MPI_Rsend", E::None,
     "any-in"},
    {"MPI_Recv MPI_Irecv", E::None, "any-out"},
    {"MPI_Sendrecv", E::None, "any-in _ _ _ _ any-out"},
    {"MPI_Reduce MPI_Allreduce MPI_Iallreduce MPI_Scan MPI_Exscan", E::None,
     "any-in any-out"},
    {"MPI_Gather MPI_Allgather MPI_Gatherv MPI_Allgatherv MPI_Scatter "
     "MPI_Alltoall",
     E::None, "any-in _ _ any-out"},

    // Devices.
    {"cudaSetDevice", E::SetDevice, "device"},
    {"cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent", E::SetDevice},
    {"cudaGetDevice", E::GetDevice, "data"},
    {"cudaDeviceEnablePeerAccess cuCtxEnablePeerAccess cudaMemPoolSetAccess",
     E::EnablePeer},
    {"cudaGetDeviceProperties cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool",
     E::None, "_ device"},
    {"cudaDeviceGetAttribute cuDeviceGetAttribute", E::None, "_ _ device"},
    {"cuMemCreate", E::None, "_ _ location"},

    // Launches.
    {"cudaGraphAddMemFreeNode cuGraphAddMemFreeNode", E::None, "_ _ _ _ data"},
    {"cudaLaunchKernel cudaLaunchCooperativeKernel", E::Launch,
     "kernel grid block arguments bytes"},
    {"cudaLaunchKernelEx", E::Launch, "config kernel first-argument"},
    {"cudaLaunchKernelExC", E::Launch, "config kernel arguments"},
    {"cuLaunchKernel cuLaunchCooperativeKernel cuLaunchKernelEx "
     "cudaGraphLaunch cuGraphLaunch",
     E::Compute},
    {"cudaFuncSetAttribute cudaKernelSetAttributeForDevice cuFuncSetAttribute",
     E::SetAttribute, "kernel kind value"},
    {"cuKernelSetAttribute", E::SetAttribute, "kind value kernel"},
    {"cudaUserObjectCreate cuUserObjectCreate", E::None, "_ kept"},
    {"cudaLaunchHostFunc cuLaunchHostFunc cudaStreamAddCallback "
     "cuStreamAddCallback",
     E::Callback, "_ callback data"},

    // Order and errors.
    {"cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize",
     E::WaitForDevice},
    {"cudaStreamSynchronize cuStreamSynchronize", E::Wait},
    {"cudaEventSynchronize cuEventSynchronize", E::Wait, "event"},
    {"cudaStreamQuery cuStreamQuery", E::Query},
    {"cudaEventQuery cuEventQuery", E::Query, "event"},
    {"cudaEventRecord cudaEventRecordWithFlags cuEventRecord "
     "cuEventRecordWithFlags",
     E::RecordEvent, "event"},
    {"cudaStreamWaitEvent cuStreamWaitEvent", E::WaitForEvent, "_ event"},
    {"cuStreamWaitValue32 cuStreamWaitValue64 cuStreamBatchMemOp "
     "cudaWaitExternalSemaphoresAsync cuWaitExternalSemaphoresAsync",
     E::WaitForEvent},
    {"cuCtxWaitEvent cuGreenCtxWaitEvent", E::None, "serializes"},
    {"cudaEventElapsedTime cuEventElapsedTime", E::ElapsedTime,
     "_ event later-event"},
    {"cudaGetLastError", E::TakeLastError},
    {"cudaPeekAtLastError", E::PeekLastError},
    {"cudaDeviceReset cudaThreadExit cuCtxDestroy cuCtxDetach "
     "cuDevicePrimaryCtxReset cuDevicePrimaryCtxRelease",
     E::Reset},
    {"cudaStreamBeginCapture cuStreamBeginCapture", E::BeginCapture},
    {"cudaStreamBeginCaptureToGraph cuStreamBeginCaptureToGraph",
     E::BeginCapture, "_ handle"},
    {"cudaStreamEndCapture cuStreamEndCapture", E::EndCapture, "_ new",
     F::Handle},
    {"cudaStreamIsCapturing cudaStreamGetCaptureInfo cuStreamIsCapturing "
     "cuStreamGetCaptureInfo cudaThreadExchangeStreamCaptureMode "
     "cuThreadExchangeStreamCaptureMode",
     E::AskCapture},
    {"ncclGroupStart", E::BeginGroup},
    {"ncclGroupEnd", E::EndGroup},
    {"cublasSetPointerMode", E::SetPointerMode, "handle value"},
    {"cublasSetStream cudnnSetStream cufftSetStream curandSetStream "
     "cusolverDnSetStream cusolverSpSetStream cusparseSetStream",
     E::SetStream, "handle"},

    // Handles that the rules would miss or misread.
    {"cudaEventCreate", E::Acquire, "new", F::Handle},
    {"cudaStreamCreateWithFlags cudaStreamCreateWithPriority cuStreamCreate "
     "cuStreamCreateWithPriority",
     E::Acquire, "new flags", F::Handle},
    {"cudaGraphClone cuGraphClone cudaGraphInstantiate "
     "cudaGraphInstantiateWithFlags cudaGraphInstantiateWithParams "
     "cuGraphInstantiateWithFlags cuGraphInstantiateWithParams "
     "cudaCreateTextureObject cudaCreateSurfaceObject cuTexObjectCreate "
     "cuSurfObjectCreate cudaImportExternalMemory cuImportExternalMemory "
     "cudaImportExternalSemaphore cuImportExternalSemaphore "
     "cudaMemPoolImportFromShareableHandle cuMemPoolImportFromShareableHandle "
     "cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany "
     "ncclCommInitRank ncclCommInitRankConfig ncclCommInitRankScalable",
     E::Acquire, "new", F::Handle},
    {"curandCreateGeneratorHost", E::Acquire, "new works-on-host", F::Handle},
    {"ncclCommSplit", E::Acquire, "_ _ _ new", F::Handle},
    {"cudaDestroyTextureObject cudaDestroySurfaceObject cuTexObjectDestroy "
     "cuSurfObjectDestroy cufftDestroy ncclCommAbort",
     E::Release, "old", F::Handle},
    {"cublasDestroy cublasLtDestroy cudnnDestroy", E::Release, "old blocks",
     F::Handle},
    {"nvrtcDestroyProgram", E::Release, "old-place", F::Handle},
};

static constexpr Exclusion Exclusions[] = {
    {"cudaCreateChannelDesc cudaCreateChannelDescHalf "
     "cudaCreateChannelDescHalf1 cudaCreateChannelDescHalf2 "
     "cudaCreateChannelDescHalf4 cudaCreateChannelDescNV12 "
     "cusparseCreateIdentityPermutation cufftSetAutoAllocation "
     "cudaGraphMemAllocNodeGetParams cudaGraphMemFreeNodeGetParams "
     "cuGraphMemAllocNodeGetParams cuGraphMemFreeNodeGetParams "
     "cuMemGetAllocationGranularity cuMemGetAllocationPropertiesFromHandle "
     "nvrtcGetPCHCreateStatus",
     "It makes nothing that must be released."},
    {"cudaGraphAddMemAllocNode cudaGraphAddMemFreeNode cudaGraphDestroyNode "
     "cudaGraphConditionalHandleCreate cuGraphAddMemAllocNode "
     "cuGraphAddMemFreeNode cuGraphDestroyNode cuGraphConditionalHandleCreate "
     "ncclRedOpCreatePreMulSum ncclRedOpDestroy",
     "The graph or the communicator owns it."},
    {"cudaUserObjectCreate cuUserObjectCreate cuMemCreate cuMulticastCreate "
     "cuMemRetainAllocationHandle cuMemAddressFree",
     "It is counted or mapped, and outlives its handle."},
    {"cuCtxCreate cuGreenCtxCreate cuGreenCtxDestroy",
     "The driver gives the current context back to anyone who asks."},
    {"cuLinkCreate cuLinkDestroy",
     "It owns the linked image, which callers keep for the program's life."},
};

llvm::ArrayRef<Row> rows() { return Rows; }
llvm::ArrayRef<Exclusion> exclusions() { return Exclusions; }

} // namespace cudatidy::models
