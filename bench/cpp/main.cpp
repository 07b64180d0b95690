// Usage: faintly_speed JOB FOLDER THREADS
//
// Makes one call for each line of its input, so that it can take turns with rivals in Python, and
// answers with the call's seconds, heap allocations and result.
#include <chrono>
#include <iostream>
#include <map>
#include <string>

#include "allocations.hpp"
#include "jobs.hpp"

int main(int argc, char** argv) {
  using namespace bench;
  using Clock = std::chrono::steady_clock;
  const std::map<std::string, Call (*)(const Setup&)> jobs{
      {"correlate", correlate},
      {"ncc", ncc},
      {"psr", psr},
      {"update", update},
      {"stream", stream},
      {"recording", recording},
      {"transforms", transforms},
      {"stream_correlation", stream_correlation},
      {"stream_recursion", stream_recursion},
      {"stream_evidence", stream_evidence}};
  if (argc != 4 || !jobs.contains(argv[1])) {
    std::cerr << "usage: faintly_speed JOB FOLDER THREADS\n";
    return 2;
  }
  const Call call = jobs.at(argv[1])({argv[2], std::stoi(argv[3])});
  for (std::string line; std::getline(std::cin, line);) {
    const auto before = allocations();
    const auto start = Clock::now();
    const double result = call();
    const std::chrono::duration<double> seconds = Clock::now() - start;
    const auto allocated = before < 0 ? before : allocations() - before;
    std::cout << seconds.count() << ' ' << allocated << ' ' << result << std::endl;
  }
}
