#include "host/schedule/shift.hpp"

#include "host/schedule/packing.hpp"

namespace antipode::host {

Shift::Shift(const Job& started, std::string run_name, const Assignment& assignment,
             const WorkerOptions& options, std::shared_ptr<Board> shared, Console& console)
    : job(started),
      name(std::move(run_name)),
      board(std::move(shared)),
      log(console, name),
      child([&] { return pack(work_on(assignment, options, *board)); }) {}

std::optional<RunEnd> Shift::attend(double timeout, bool stopping) {
  child.enforce(timeout);
  const std::optional<ChildEnd> ending = child.reap();
  log.add(child.read_output());
  if (!ending) return std::nullopt;
  RunEnd end{.status = "failed",
             .wall_s = child.age(),
             .peak_rss_mb = (ending->peak_bytes - board->inherited_bytes) / 1e6,
             .threads = board->threads};
  if (ending->how == ChildEnd::How::answered) {
    end = unpack_run_end(ending->text);
  } else if (ending->how == ChildEnd::How::died && stopping) {
    end.status = "interrupted";
  } else {
    end.error = ending->text;
  }
  end.log = log.finish();
  return end;
}

}  // namespace antipode::host
