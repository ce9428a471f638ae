#include "runtime/value/context.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl {
namespace {

/// Of a longer trace, the middle is left out.
constexpr std::size_t longest_trace = 16;

std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

Context::Context(const Tables& tables, std::vector<Slot> initial_globals, Budget& budget, const Files& files,
                 std::size_t stack_bytes)
    : Machine{&budget.stop_flag(), budget.limits().max_depth, stack_position() - stack_bytes, nullptr,
              tables.native_functions.data()},
      tables_(tables),
      globals_(std::move(initial_globals)),
      budget_(budget),
      files_(files),
      stack_bytes_(stack_bytes),
      heap_(budget) {
  globals = globals_.data();
  trace_.reserve(longest_trace);
}

void Context::check_progress() const {
  budget_.poll();
  if (stack_position() < stack_limit) fail("this value is nested too deeply for the stack that --max-depth allows");
}

void Context::fail_too_deep() const {
  throw Error(depth_left < 0
                  ? fmt::format("calls are nested more than {} deep (--max-depth)", budget_.limits().max_depth)
                  : "calls are nested too deeply for the stack that --max-depth allows",
              "look for a recursion that never ends, or raise --max-depth");
}

std::string Context::describe_object(std::int64_t) const { return "scene"; }

bool Context::is_instance(std::int64_t, const Type*) const { return false; }

void Context::record_current_exception() noexcept {
  if (!failure_) failure_ = std::current_exception();
}

void Context::add_to_trace(std::uint32_t place) noexcept {
  if (!trace_.empty() && trace_.back().place == place) {
    ++trace_.back().repeats;
    return;
  }
  if (trace_.size() == longest_trace) {
    calls_left_out_ += trace_[longest_trace / 2].repeats;
    trace_.erase(trace_.begin() + longest_trace / 2);
  }
  trace_.push_back({place, 1});
}

void Context::take_failure(Context& other) noexcept {
  failure_ = std::exchange(other.failure_, nullptr);
  trace_.swap(other.trace_);
  calls_left_out_ = other.calls_left_out_;
}

void Context::forget_failure() noexcept {
  failure_ = nullptr;
  trace_.clear();
  calls_left_out_ = 0;
}

void Context::report_failure(Diagnostics& diagnostics, const Span& fallback) const {
  const auto place_of = [&](std::size_t step) -> const Place& { return tables_.places[trace_[step].place]; };
  const auto is_users = [](const Place& place) {
    return !place.blames_caller && place.span.file->kind() != SourceKind::Library;
  };
  std::size_t first = 0;
  while (first < trace_.size() && !is_users(place_of(first))) ++first;
  Diagnostic& error = diagnostics.error(first < trace_.size() ? place_of(first).span : fallback, as_error(failure_));

  for (std::size_t step = first; step < trace_.size(); ++step) {
    const Place& place = place_of(step);
    const bool follows_gap = calls_left_out_ > 0 && step == longest_trace / 2;
    if (follows_gap) error.add_note(fmt::format("after {}", counted(calls_left_out_, "more call")), {});
    if (step > first && !follows_gap)
      error.add_note(fmt::format("in `{}`, called", place_of(step - 1).function), place.span);
    if (trace_[step].repeats > 1)
      error.add_note(fmt::format("`{}` called itself {}", place.function, counted(trace_[step].repeats - 1, "time")),
                     place.span);
  }
}

Error as_error(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error("the system has no more memory to give", "a lower --max-memory stops a run before this happens");
  } catch (const std::exception& fault) {
    return Error(fmt::format("internal error: {}", fault.what()), "this is a fault in PFL; please report it");
  }
}

bool Engine::call_batch(Context& context, Closure* closure, BatchWidths widths, std::size_t count,
                        const Slot* arguments, Slot* results) const {
  std::vector<Slot> row(1 + widths.arguments + widths.results);
  Slot* const row_results = row.data() + 1 + widths.arguments;
  for (std::size_t item = 0; item < count; ++item) {
    row[0].cell = closure;
    for (std::size_t slot = 0; slot < widths.arguments; ++slot) row[1 + slot] = arguments[slot * batch_size + item];
    if (!call(context, static_cast<std::uint32_t>(closure->function), row.data(), row_results)) return false;
    for (std::size_t slot = 0; slot < widths.results; ++slot) results[slot * batch_size + item] = row_results[slot];
  }
  return true;
}

void Callable::operator()(Slot* arguments, Slot* results) const {
  if (--context_->depth_left < 0 || stack_position() < context_->stack_limit) context_->fail_too_deep();
  context_->budget().poll();
  retain(closure_);
  arguments[0].cell = closure_;
  if (!context_->engine->call(*context_, static_cast<std::uint32_t>(closure_->function), arguments, results))
    throw Unwinding();
  ++context_->depth_left;
}

void Context::warn_once(std::string_view warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.emplace_back(warning);
}

}  // namespace pfl
