// Everything that the stand-in runtime keeps, all under one lock.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <list>
#include <mutex>
#include <set>

#include "sim/alu/texture.h"
#include "sim/runtime/address_space.h"
#include "sim/runtime/modules.h"
#include "sim/runtime/report.h"

namespace warpbook::sim::runtime {

// Something that a program creates, holds by a handle and must destroy.
struct Object {
  int device = 0;
  HostSite created_at;  // Empty for the default streams.
};

struct Capture;

struct Stream : Object {
  int number = 0;  // For reports; the legacy default stream is 0.
  unsigned flags = 0;
  int priority = 0;
  std::uint32_t actor = 0;
  Moment tail;  // The end of its latest work.
  std::shared_ptr<Capture> capture;
  std::set<std::size_t> capture_tail;  // The nodes that its next one will wait for.

  bool is_legacy() const { return number == 0; }
  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
};

struct Event : Object {
  unsigned flags = 0;
  std::optional<Moment> recorded;
  std::shared_ptr<Capture> capture;  // If its latest record was captured.
  std::set<std::size_t> capture_tail;
};

struct Array : Object {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  // In elements; 0 for an axis that it lacks.
  unsigned flags = 0;
  std::uint64_t element_bytes = 0;
  std::shared_ptr<Buffer> buffer;

  std::uint64_t row_bytes() const { return extent.width * element_bytes; }
  std::uint64_t rows() const { return std::max<std::uint64_t>(extent.height, 1); }
  std::uint64_t slices() const { return std::max<std::uint64_t>(extent.depth, 1); }
};

struct TextureObject : Object {
  cudaResourceDesc resource{};
  cudaTextureDesc description{};
  alu::Texture texture;
  std::shared_ptr<Buffer> buffer;
  std::map<std::uint32_t, WorkIdentity> last_fetchers;  // By actor.
};

// Where and when a task runs.
struct Placement {
  int device = 0;
  int stream = 0;
  const Moment& start;
};

// What a task did.
struct Outcome {
  std::optional<model::Work> work;  // Empty if it takes no time on a device.
  std::vector<Footprint> footprints;
  std::set<std::uint64_t> textures;  // The handles that it fetched through.
  std::string source;
  std::string destination;
  std::string output;  // From printf.
  bool fenced = false;
};

// One piece of work for a stream. A graph keeps it, and runs it again and again.
struct Task {
  std::string name;
  HostSite site;
  std::function<Outcome(const Placement&)> run;
  std::function<void()> host_function;  // Instead of `run`.
  bool staged = false;                  // See WorkIdentity.
};

struct GraphNode {
  Task task;
  std::set<std::size_t> dependencies;  // Earlier nodes.
  std::size_t branch = 0;              // Which of the captured streams it came from.
};

struct Capture {
  std::vector<GraphNode> nodes;
  std::vector<Stream*> streams;  // The first began it.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  int host_thread = 0;
  bool invalidated = false;
  bool ended = false;
};

// A graph, or an executable graph.
struct Graph : Object {
  std::shared_ptr<const Capture> capture;
  Moment tail;  // Launches of one executable graph do not overlap.
};

struct Device {
  Stream legacy_stream;
  Moment all_work;
  Moment blocking_work;  // What the legacy stream waits for.
  Moment barrier;        // What every stream waits for, after a cudaMemcpyPeer.
  std::array<bool, kMaxDevices> reaches{};
  unsigned flags = 0;
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  std::uint64_t pool_release_threshold = 0;
  std::map<cudaLimit, std::size_t> limits = {{cudaLimitStackSize, 1024},
                                             {cudaLimitPrintfFifoSize, 8650752},
                                             {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                             {cudaLimitMallocHeapSize, 8 << 20},
                                             {cudaLimitMaxL2FetchGranularity, 64},
                                             {cudaLimitPersistingL2CacheSize, 0}};
};

struct HostThread {
  int number = 0;
  Moment now;
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::array<std::uint64_t, kMaxDevices> own_streams{};  // Handles, or 0.
  int failed_polls = 0;
  bool in_host_function = false;
  bool finished = false;
  pthread_t id{};
};

// A mutex, a semaphore or the like, which passes order from one host thread to another.
struct Meeting {
  Moment released;
  std::deque<model::Span> held;  // A mutex's latest critical sections, in modelled time.
  double locked_at = 0;
};

struct PendingOutput {
  Stamp stamp;
  std::string text;
  HostSite site;
};

// What starts afresh with each region.
struct Region {
  Report report;
  Hazards hazards{report.findings};
  std::unique_ptr<model::Timeline> timeline = model::make_timeline(h100());
  std::unique_ptr<Observer> race_checker;
  FindingLog kernel_findings;                           // Of the launch that is running.
  std::map<std::uint64_t, Finding> unanswered_timings;  // By the handle of the stop event.
  std::map<const void*, Meeting> meetings;
  std::uint32_t first_buffer_id = 0;
  std::uint64_t first_handle = 0;
  std::uint64_t launches = 0;
  std::uint64_t instructions = 0;
  std::uint64_t launches_past_allowance = 0;
  int streams_made = 0;
  int threads_made = 0;
  bool is_whole_program = true;
};

template <typename T>
using Handles = std::map<std::uint64_t, T>;

struct State {
  State();

  std::mutex mutex;
  const Options process_options;
  Options options;
  AddressSpace memory;
  std::map<const void*, std::string> host_names;  // Of pageable memory.
  Modules modules;
  Actors actors;
  std::vector<Device> devices;
  std::list<HostThread> threads;
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Array> arrays;
  Handles<TextureObject> textures;
  Handles<Graph> graphs;
  Handles<Graph> executable_graphs;
  std::uint64_t next_handle = 0x1000;  // Never reused, so a stale handle is always caught.
  std::vector<std::shared_ptr<Capture>> captures;  // Those in progress.
  std::deque<PendingOutput> output;
  std::uint64_t tracked_launches = 0;
  std::uint64_t tracked_launch = 0;        // The latest launch, if it tracks definedness; else 0.
  cudaError_t fault = cudaSuccess;         // A kernel has failed; no later work runs.
  cudaError_t sticky_error = cudaSuccess;  // The same, once the host has waited and seen it.
  std::unique_ptr<Region> region = std::make_unique<Region>();
};

State& state();
HostThread& this_thread();  // Needs the lock.
void adopt_thread(HostThread& thread);

// True while this thread runs the simulator's own code, which the host hooks must ignore.
inline constinit thread_local bool inside_runtime __attribute__((tls_model("initial-exec"))) =
    false;

// Changes whenever any clock may have. While it stands, repeating an atomic passes on nothing new.
inline constinit std::atomic<std::uint64_t> clocks_version{1};

class Lock {
 public:
  explicit Lock(bool may_change_clocks = true) { enter(may_change_clocks); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { leave(); }

  static void enter(bool may_change_clocks = true);
  static void leave();
};

}  // namespace warpbook::sim::runtime
