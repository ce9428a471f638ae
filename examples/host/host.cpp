// A program that embeds PFL. It gives scripts its terrain, compiles one script once, and makes four islands from it.
//
//     host SCRIPT FOLDER THREADS [SECONDS_OF_PATIENCE]
//     host --doc
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <iostream>
#include <map>

#include <pfl/pfl.h>

namespace api = pfl::api;

namespace {

constexpr int island_count = 4;

/// Stands for whatever the host knows and scripts do not.
struct Terrain {
  double summit = 5, radius = 9;

  double height_at(api::Vec2 place) const {
    const double away = std::hypot(place.x, place.y) / radius;
    return (summit + 1 + std::sin(0.5 * place.x) * std::cos(0.4 * place.y)) * std::exp(-0.7 * away * away) - 1;
  }

  api::Mesh mesh(double size, std::uint8_t rings) const {
    constexpr std::uint32_t spokes = 64;
    api::Mesh made;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
      for (std::uint32_t spoke = 0; spoke < spokes; ++spoke) {
        const double angle = spoke * 2 * std::acos(-1.0) / spokes;
        const api::Vec2 place{size / 2 * ring / rings * std::cos(angle), size / 2 * ring / rings * std::sin(angle)};
        made.positions.push_back({place.x, height_at(place), place.y});
        if (ring == 0) continue;
        const std::uint32_t here = ring * spokes + spoke;
        const std::uint32_t next = ring * spokes + (spoke + 1) % spokes;
        made.triangles.push_back({here - spokes, next, here});
        made.triangles.push_back({here - spokes, next - spokes, next});
      }
    }
    return made;
  }
};

api::Blocks make_blocks(const Terrain& terrain, std::map<std::string, int>& resources) {
  api::Blocks blocks;
  blocks.add_pure("ground_height(place)", "Above the sea, at (x, z).",
                  [&](api::Vec2 place) { return terrain.height_at(place); });
  blocks.add_pure("ground(size, rings = 32)", "A round piece of the terrain, so many metres across.",
                  [&](double size, std::uint8_t rings) {
                    if (size <= 0) throw std::invalid_argument("the size must be above 0");
                    return terrain.mesh(size, rings);
                  });
  // Blocks that are not pure take turns, so `resources` needs no lock.
  blocks.add("claim(object, resource)", "Tells the game that the object can be harvested.",
             [&](const api::Object& object, const std::string& resource) {
               if (object.bounds().max.y < 0) throw std::runtime_error(object.name() + " is under water");
               ++resources[resource];
             });
  return blocks;
}

/// Saves one island, and says what is on it.
std::string make_island(const api::Program& program, int number, const std::filesystem::path& folder,
                        const api::Job& job) {
  std::string printed;
  api::Scene scene;
  program.apply(scene,
                {.seed = static_cast<std::uint64_t>(number),
                 .params = {{"trees", std::to_string(20 * number)}},
                 .print = [&](std::string_view text) { printed += text; }},
                job);
  const std::string name = "island" + std::to_string(number) + ".glb";
  scene.save(folder / name, job);

  std::size_t triangles = 0;
  for (const api::Object& object : scene.objects()) triangles += object.mesh().triangles.size();
  return name + ": " + std::to_string(triangles) + " triangles, " + printed;
}

void make_islands(const api::Program& program, const std::filesystem::path& folder, int threads, double patience) {
  std::array<api::Monitor, island_count> monitors;
  std::array<std::string, island_count> reports;
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int i = next++; i < island_count; i = next++)
      reports.at(i) =
          make_island(program, i + 1, folder, {.limits = {.max_memory_mib = 256}, .monitor = &monitors.at(i)});
  };
  std::vector<std::future<void>> workers(threads);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);

  // This thread stays free, as that of a user interface would.
  const auto start = std::chrono::steady_clock::now();
  for (const auto& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
      const bool gives_up = std::chrono::steady_clock::now() - start > std::chrono::duration<double>(patience);
      for (int i = 0; i < island_count; ++i) {
        const api::Progress progress = monitors.at(i).progress();
        if (!progress.task.empty()) std::cerr << "island " << i + 1 << ": " << progress.task << '\n';
        if (gives_up) monitors.at(i).cancel();
      }
    }
  }
  for (auto& worker : workers) worker.get();
  for (const std::string& report : reports) std::cout << report;
}

}  // namespace

int main(int count, char** words) {
  try {
    const std::vector<std::string> arguments(words + 1, words + count);
    const Terrain terrain;
    std::map<std::string, int> resources;
    const api::Blocks blocks = make_blocks(terrain, resources);
    if (arguments.size() == 1 && arguments[0] == "--doc") {
      std::cout << blocks.reference();
      return 0;
    }
    if (arguments.size() < 3) {
      std::cerr << "usage: host SCRIPT FOLDER THREADS [SECONDS_OF_PATIENCE]\n";
      return 2;
    }
    const auto show = [](const api::Diagnostic& warning) { std::cerr << warning.text; };
    const auto program = api::Program::from_file(arguments[0], {.blocks = blocks}, {.warn = show});
    make_islands(program, arguments[1], std::clamp(std::stoi(arguments[2]), 1, island_count),
                 arguments.size() > 3 ? std::stod(arguments[3]) : 60);
    for (const auto& [resource, amount] : resources) std::cout << resource << ": " << amount << '\n';
    return 0;
  } catch (const api::Failure& failure) {
    std::cerr << (failure.was_cancelled() ? "cancelled" : failure.what()) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "host: " << error.what() << '\n';
  }
  return 1;
}
