#include <set>

#include <catch2/catch.hpp>

#include "runtime/math/transform.h"
#include "runtime/scene/scene.h"

namespace pfl {
namespace {

/// A path of names, where "" is an unnamed node, and the place of its top.
struct Branch {
  std::vector<std::string> names;
  double x = 0;
};

/// The identity of each branch's last object.
std::vector<std::uint64_t> identities(const std::vector<Branch>& branches) {
  Budget budget;
  Scene scene(budget);
  std::vector<ObjectId> tips;
  for (const Branch& branch : branches) {
    ObjectId id = Scene::root;
    for (const std::string& name : branch.names)
      id = scene.add(id, {.name = name, .transform = translation_matrix({id == Scene::root ? branch.x : 0, 0, 0})});
    tips.push_back(id);
  }
  scene.finish_loading(nullptr, 1);
  std::vector<std::uint64_t> found;
  found.reserve(tips.size());
  for (const ObjectId id : tips) found.push_back(scene[id].identity);
  return found;
}

TEST_CASE("a unique path of names is the identity, wherever the object stands") {
  CHECK(identities({{{"room", "lamp"}, 1}})[0] == identities({{{"rug"}}, {{"", "room", "", "lamp"}, 7}})[1]);
  CHECK(identities({{{"room", "lamp"}}})[0] != identities({{{"hall", "lamp"}}})[0]);
}

TEST_CASE("equal paths are told apart by place, not by order") {
  const auto forwards = identities({{{"", "chair"}, 1}, {{"", "chair"}, 2}, {{"", "chair"}, 3}});
  const auto backwards = identities({{{"", "chair"}, 3.0000001}, {{"", "chair"}, 1}});
  CHECK(std::set(forwards.begin(), forwards.end()).size() == 3);
  CHECK(backwards == std::vector{forwards[2], forwards[0]});
}

TEST_CASE("exact copies still differ") {
  const auto twins = identities({{{"can"}}, {{"can"}}});
  CHECK(twins[0] != twins[1]);
}

TEST_CASE("a script's word on a class overrules a file's, and makes no cycle") {
  Vocabulary vocabulary;
  const ClassId can = vocabulary.class_named("Can");
  const ClassId tin = vocabulary.class_named("Tin");
  vocabulary.set_parent(can, tin);
  vocabulary.set_parent(tin, can);
  CHECK(vocabulary.descends_from(tin, can));
  CHECK_FALSE(vocabulary.descends_from(can, tin));
}

}  // namespace
}  // namespace pfl
