#include "runtime/builtins/saving.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/builtins/sandbox.h"

namespace pfl {

void save_later(RunContext& run, const NativeCall& call, std::string_view name, std::string_view what,
                const std::vector<std::string>& extensions, std::string bytes) {
  check_may_write(call, name);
  const Path path(name);
  if (std::ranges::count(extensions, lower_extension(path)) == 0 || name.find('\0') != std::string_view::npos)
    throw Error(fmt::format("cannot save {} as \"{}\"", what, printable(name)),
                "give a name that ends in " + list_in_words(extensions, "or"));
  if (!run.shared.save_file) fail("this run cannot save {}", what);
  run.budget().charge(bytes.size(), 1, "the files to save");
  run.shared.save_file(path, std::move(bytes));
}

}  // namespace pfl
