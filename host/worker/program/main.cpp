#include <cstdio>

#include "host/process/serve.hpp"
#include "host/worker/describing.hpp"
#include "host/worker/training.hpp"

int main(int count, char** words) {
  using namespace antipode::host;
  serve_if_child({words + 1, words + count},
                 {{describing_task, serve_describing}, {training_task, serve_training}});
  std::fputs("antipode starts this program itself; see `antipode --help`\n", stderr);
  return 2;
}
