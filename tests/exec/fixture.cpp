#include "fixture.h"

#include <cstring>
#include <sstream>

namespace warpbook::sim {
namespace {

constexpr std::uint64_t kSpacing = std::uint64_t{1} << 32;

constexpr const char* kHeader = R"(
.version 8.0
.target sm_80
.address_size 64
.file 1 "body"
.file 2 "helper"
)";

constexpr const char* kPrologue = R"(
.entry k(.param .u64 first, .param .u64 second) {
  .reg .pred %p<8>;  .reg .b16 %h<8>;  .reg .b32 %r<16>, %t, %b;  .reg .b64 %d<8>, %out, %raw, %mine;
  ld.param.u64 %out, [first];  ld.param.u64 %raw, [second];
  mov.u32 %t, %tid.x;  mov.u32 %b, %ctaid.x;
  mad.lo.u32 %r15, %b, %ntid.x, %t;  mad.wide.u32 %mine, %r15, 4, %out;
)";

}  // namespace

Allocation* FlatMemory::find(std::uint64_t address) {
  const std::uint64_t index = (address + kSpacing / 2) / kSpacing - 1;
  return index < entries_.size() ? &entries_[index].allocation : nullptr;
}

Allocation* FlatMemory::allocate(MemoryKind kind, int device, std::uint64_t size) {
  Entry& entry = entries_.emplace_back();
  entry.bytes.resize(size);
  entry.defined.resize(size);
  Allocation& allocation = entry.allocation;
  allocation.id = entries_.size();
  allocation.base = entries_.size() * kSpacing;
  allocation.size = size;
  allocation.kind = kind;
  allocation.device = device;
  allocation.bytes = entry.bytes.data();
  allocation.defined = entry.defined.data();
  return &allocation;
}

void FlatMemory::release(Allocation& allocation) {
  allocation.freed = true;
  allocation.bytes = nullptr;
  allocation.defined = nullptr;
}

Engine::Engine()
    : output(memory.allocate(MemoryKind::kDevice, 0, kWords * sizeof(int))),
      raw(memory.allocate(MemoryKind::kDevice, 0, kWords * sizeof(int))) {
  output->name = "out";
  raw->name = "raw";
  std::memset(output->defined, 0xff, output->size);
  const std::array pointers{output->base, raw->base};
  launch.kernel = "k";
  launch.parameters.resize(sizeof pointers);
  std::memcpy(launch.parameters.data(), pointers.data(), sizeof pointers);
  launch.instruction_budget = 5'000'000;
  launch.print = [this](std::string_view part) { printed += part; };
}

void Engine::run(std::uint32_t blocks, std::uint32_t threads, const std::string& body,
                 const std::string& before_kernel) {
  std::string source = kHeader + before_kernel + kPrologue;
  std::istringstream lines(body.substr(body.starts_with('\n') ? 1 : 0));
  int line_number = 0;
  for (std::string one; std::getline(lines, one);) {
    source += ".loc 1 " + std::to_string(++line_number) + " 1\n" + one + '\n';
  }
  module.emplace(std::make_shared<ptx::Module>(ptx::parse(source + "ret;\n}\n")), memory, 0, gpu,
                 table);
  launch.grid = {blocks, 1, 1};
  launch.block = {threads, 1, 1};
  log.take();
  result = module->run(launch, log);
}

std::uint32_t Engine::out(std::size_t index) const { return first_out(index + 1).back(); }

std::vector<std::uint32_t> Engine::first_out(std::size_t count) const {
  std::vector<std::uint32_t> words(count);
  std::memcpy(words.data(), output->bytes, count * sizeof(int));
  return words;
}

Engine::Names Engine::found() const {
  Names names;
  for (const Finding& each : log.findings()) names.push_back(full_name(each.type));
  return names;
}

}  // namespace warpbook::sim
