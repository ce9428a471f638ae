// life SIDE STEPS: Conway's Life on a torus, as one would write it in C++. Prints how many cells are alive at the end.
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::size_t side = std::stoul(argv[1]);
  const int steps = std::stoi(argv[2]);
  std::vector<std::uint8_t> now(side * side);
  std::vector<std::uint8_t> next(side * side);
  for (std::size_t y = 0; y < side; ++y)
    for (std::size_t x = 0; x < side; ++x)
      now[y * side + x] = (x * x * 31 + y * y * y * 17 + x * y * 7) % 1009 < 400 ? 1 : 0;

  for (int step = 0; step < steps; ++step) {
    for (std::size_t y = 0; y < side; ++y) {
      const std::uint8_t* above = &now[(y == 0 ? side - 1 : y - 1) * side];
      const std::uint8_t* row = &now[y * side];
      const std::uint8_t* below = &now[(y + 1 == side ? 0 : y + 1) * side];
      std::uint8_t* out = &next[y * side];
      for (std::size_t x = 0; x < side; ++x) {
        const std::size_t left = x == 0 ? side - 1 : x - 1;
        const std::size_t right = x + 1 == side ? 0 : x + 1;
        const int neighbours =
            above[left] + above[x] + above[right] + row[left] + row[right] + below[left] + below[x] + below[right];
        // Alive with 3 neighbours, or with 2 if it was: without a branch to mispredict.
        out[x] = (neighbours | row[x]) == 3 ? 1 : 0;
      }
    }
    now.swap(next);
  }
  std::puts(std::to_string(std::accumulate(now.begin(), now.end(), std::size_t{0})).c_str());
}
