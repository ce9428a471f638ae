#include "runtime/math/random.h"

#include "runtime/base/hash.h"
#include "runtime/math/unit_fraction.h"

namespace pfl {

RandomStreams::RandomStreams(std::uint64_t seed) : streams_(1) { streams_[0].restart(hash_combine(seed, 0)); }

void RandomStreams::Stream::restart(std::uint64_t new_key) {
  key = new_key;
  draws = 0;
  uncounted_visit.reset();
  if (!names.empty()) names = Counts();
}

RandomStreams::Stream& RandomStreams::current() {
  Stream& stream = streams_[depth_ - 1];
  if (const auto identity = stream.uncounted_visit)
    stream.restart(hash_combine(hash_combine(stream.entry_key, *identity), stream.visits[*identity]++));
  return stream;
}

double RandomStreams::draw() {
  Stream& stream = current();
  return unit_of(hash_combine(stream.key, stream.draws++));
}

std::uint64_t RandomStreams::new_key(std::uint64_t name) {
  Stream& stream = current();
  return hash_combine(hash_combine(stream.key, name), stream.names[name]++);
}

void RandomStreams::enter(std::uint64_t name) {
  const std::uint64_t key = new_key(name);
  if (depth_ == streams_.size()) streams_.emplace_back();
  Stream& stream = streams_[depth_++];
  stream.entry_key = key;
  stream.restart(key);
  if (!stream.visits.empty()) stream.visits = Counts();
}

void RandomStreams::visit(std::uint64_t identity) {
  Stream& stream = streams_[depth_ - 1];
  stream.restart(hash_combine(stream.entry_key, identity));
}

void RandomStreams::revisit(std::uint64_t identity) { streams_[depth_ - 1].uncounted_visit = identity; }

}  // namespace pfl
