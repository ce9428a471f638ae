#include "compiler/jit/recursion.h"

#include <llvm/ADT/SCCIterator.h>

namespace pfl::jit {
namespace {

struct Caller {
  ir::FunctionId id = 0;
  std::vector<Caller*> callees;
};

// NOLINTBEGIN(readability-identifier-naming): LLVM asks for these names.
struct CallGraph {
  using NodeRef = Caller*;
  using ChildIteratorType = std::vector<Caller*>::iterator;

  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef caller) { return caller->callees.begin(); }
  static ChildIteratorType child_end(NodeRef caller) { return caller->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::set<ir::FunctionId> find_recursive(const std::map<ir::FunctionId, LinkTable>& tables) {
  std::map<ir::FunctionId, Caller> callers;
  Caller root;
  for (const auto& [id, table] : tables) {
    Caller& caller = *root.callees.emplace_back(&callers[id]);
    caller.id = id;
    for (const ir::FunctionId callee : table.callees) caller.callees.push_back(&callers[callee]);
  }
  std::set<ir::FunctionId> recursive;
  for (auto component = llvm::scc_iterator<Caller*, CallGraph>::begin(&root); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (const Caller* caller : *component) recursive.insert(caller->id);
  return recursive;
}

}  // namespace pfl::jit
