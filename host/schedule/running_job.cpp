#include "host/schedule/running_job.hpp"

#include "host/system/binary.hpp"

namespace antipode::host {

RunningJob::RunningJob(const Job& started, std::string run_name, const TrainingRequest& request,
                       const FileDescriptor& dataset, uint32_t threads, uint64_t number,
                       Console& console)
    : job(started),
      name(std::move(run_name)),
      was_done(!request.stored_scores.empty()),
      log(console, name) {
  const FileDescriptor page = memory_file();
  progress = SharedProgress::in(page);
  progress->threads = threads;
  progress->worker = number;
  child = std::make_unique<Child>(Program::worker, training_task, to_binary(request),
                                  std::vector{page.number(), dataset.number()});
}

std::optional<RunEnd> RunningJob::poll(double timeout, bool stopping) {
  child->enforce(timeout);
  const std::optional<ChildEnd> ending = child->reap();
  log.add(child->read_output());
  if (!ending) return std::nullopt;
  RunEnd end{.wall_s = child->age(),
             .peak_rss_mb = progress->peak_bytes / 1e6,
             .threads = progress->threads};
  if (ending->how == ChildEnd::How::answered) {
    end = from_binary<RunEnd>(ending->text);
  } else if (ending->how == ChildEnd::How::died && stopping) {
    end.status = Status::interrupted;
  } else {
    end.error = ending->text;
  }
  end.log = log.finish();
  return end;
}

}  // namespace antipode::host
