// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

// A node as the judge sees it. Its pointer belongs to another process, so here it is a number.
struct StoredNode {
  unsigned key;
  int count;
  std::uintptr_t next;
};

inline void expect_counts_in_lists(warpbook::Trial& trial, std::map<unsigned, int> unseen) {
  using std::to_string;
  const auto heads = trial.output<std::uintptr_t>("heads");
  const auto pool = trial.output<StoredNode>("pool");
  const auto pool_address = static_cast<std::uintptr_t>(trial.reported("address of pool"));
  for (std::size_t bucket = 0; bucket < heads.size(); ++bucket) {
    const std::string list = "bucket " + to_string(bucket);
    for (std::uintptr_t link = heads[bucket]; link != 0;) {
      const std::uintptr_t offset = link - pool_address;
      trial.expect(offset < pool.size_bytes() && offset % sizeof(StoredNode) == 0,
                   "Each pointer in the copy is null, or points to a node of the host's pool.",
                   "one in " + list +
                       (warpbook::is_poison(link) ? " was never written" : " points elsewhere"));
      const StoredNode& node = pool[offset / sizeof(StoredNode)];
      const std::string key = "key " + to_string(node.key);
      trial.expect(node.key % heads.size() == bucket, "Each key is in its own bucket.",
                   key + " is in bucket " + to_string(bucket));
      const auto wanted = unseen.find(node.key);
      trial.expect(wanted != unseen.end(), "Each key of the input has just one node.",
                   key + " has one too many");
      trial.expect(node.count == wanted->second, "Each node counts how often its key occurs.",
                   key + " has " + to_string(node.count) + ", not " + to_string(wanted->second));
      unseen.erase(wanted);
      link = node.next;
    }
  }
  trial.expect(unseen.empty(), "Every key of the input is in the table.",
               "keys missing: " + to_string(unseen.size()));
}

inline void count_in_lists(warpbook::Trial& trial) {
  const int n = trial.size().x, buckets = n / 4 + 1;
  const auto& keys = trial.input("keys", trial.random().keys(n, n / 2 + 1, trial.data()));
  trial.input("table.heads", std::vector<std::uintptr_t>(buckets));
  trial.input("table.locks", std::vector<int>(buckets));
  trial.input("table.used", std::vector<int>(1));
  trial.number("n", n);
  trial.number("buckets", buckets);
  trial.kernels_touch_at_least(n * sizeof(unsigned));
  trial.run();
  std::map<unsigned, int> counts;
  for (const unsigned key : keys) ++counts[key];
  expect_counts_in_lists(trial, std::move(counts));
}
