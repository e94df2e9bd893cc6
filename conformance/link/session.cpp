#include "conformance/link/session.h"

#include <algorithm>
#include <utility>

#include "conformance/link/interrupt.h"
#include "reference/core/error.h"

namespace assay {

Session::Session(ChannelFactory open_channel, Seconds timeout, BackendLives& lives)
    : open_channel_(std::move(open_channel)), timeout_(timeout), lives_(lives) {
  connect();
  greeting_ = connection_->greeting();
}

void Session::connect() {
  std::unique_ptr<Channel> channel = open_channel_();
  is_lossy_ = channel->lossy_rate() > 0;
  connection_ = (is_lossy_ ? connect_by_lossy_link : connect_by_pipe)(std::move(channel), timeout_);
  if (const auto report = connection_->channel().take_sanitizer_report())
    lives_.note_incident(report->cause + ", at start-up");
}

std::optional<Failure> Session::shut_down() {
  const std::unique_ptr<Connection> last = std::move(connection_);
  if (!last || !last->usable()) return std::nullopt;
  Channel& channel = last->channel();
  // A leak check takes its time, however quick the kernel is.
  const Seconds patience = lives_.never_ends ? Seconds(0) : std::max(timeout_, Seconds(5));
  const std::optional<Ending> ending = channel.finish(deadline_in(patience));
  if (is_interrupted()) return std::nullopt;
  if (!ending) lives_.never_ends = true;
  if (const auto report = channel.take_sanitizer_report())
    return Failure{.kind = FailureKind::shutdown,
                   .cause = report->cause + ", at shutdown",
                   .backend_output = report->excerpt};
  if (!ending || ending->is_clean()) return std::nullopt;
  return Failure{.kind = FailureKind::shutdown,
                 .cause = ending->describe() + " at shutdown",
                 .backend_output = channel.last_words()};
}

void Session::abandon() {
  connection_.reset();
  if (!is_lossy_) lives_.was_cut_short = true;
}

void Session::restart() {
  const std::optional<Failure> failure = shut_down();
  if (!failure) return;
  const std::string& logged = failure->backend_output;
  lives_.note_incident(failure->cause, logged.substr(logged.rfind('\n') + 1));
}

// Standard error is not in step with the replies, so a report may be of any request of the batch.
// UBSan reports each place only once, so the backend then starts afresh.
std::optional<Session::Incident> Session::inspect(std::optional<Failure> failure) {
  if (const auto report = connection_->channel().take_sanitizer_report()) {
    abandon();
    const bool has_died = failure && failure->kind == FailureKind::crash;
    return Incident{{.kind = has_died ? FailureKind::crash : FailureKind::sanitizer,
                     .cause = report->cause,
                     .backend_output = report->excerpt},
                    !has_died || report->may_go_on};
  }
  if (!connection_->usable()) abandon();
  if (failure) return Incident{std::move(*failure), false};
  if (lives_.endings_to_trace > 0) failure = shut_down();
  return failure ? std::optional(Incident{std::move(*failure), true}) : std::nullopt;
}

std::optional<Session::Incident> Session::attempt(std::span<const Open> batch) {
  if (!connection_) {
    try {
      connect();
    } catch (const Unreachable&) {
      is_lost_ = true;
      return std::nullopt;
    }
    if (connection_->greeting().entries != greeting_.entries) {
      throw Error("the backend declared other ops after a restart");
    }
  }
  std::vector<Errand> errands;
  for (const Open& open : batch) errands.push_back({open.request->payload, open.request->timeouts});
  std::optional<Incident> incident =
      inspect(connection_->exchange(errands, [&](std::size_t position, Reply reply) {
        *batch[position].response = std::move(reply);
      }));
  if (incident && incident->is_of_any_request) {
    for (const Open& open : batch) *open.response = Skipped{};
  }
  return incident;
}

// A board may reset or fall silent for reasons of its own, so that must repeat on the same case.
std::optional<Session::Incident> Session::confirm(const Open& suspect, Incident incident) {
  const int repeats = incident.failure.kind == FailureKind::timeout ? 1 : 2;
  for (int i = 0; i < repeats; ++i) {
    std::optional<Incident> again = attempt({&suspect, 1});
    if (is_lost_) {
      incident.failure.detail =
          "the board stayed silent: a hung kernel, or a dead link; --reset-command tells them "
          "apart";
      break;
    }
    if (!again) {
      std::get<Reply>(*suspect.response).was_sent_again = true;
      return std::nullopt;
    }
    incident = std::move(*again);
  }
  return incident;
}

// Returns whether any request was blamed.
bool Session::settle(std::vector<Open> batch) {
  const auto drop_settled = [&] {
    std::erase_if(batch, [&](const Open& open) {
      return is_lost_ || !std::holds_alternative<Skipped>(*open.response) ||
             *open.request->timeouts_left <= 0;
    });
  };
  bool blamed = false;
  for (drop_settled(); !batch.empty(); drop_settled()) {
    std::optional<Incident> incident = attempt(batch);
    if (incident && is_lossy_) incident = confirm(batch.front(), std::move(*incident));
    if (!incident) continue;
    std::erase_if(batch,
                  [](const Open& open) { return std::holds_alternative<Reply>(*open.response); });
    blamed = true;
    Failure& failure = incident->failure;
    // A backend that answers as it goes was at the first open request. One that batches could have
    // been at any, so its halves run apart.
    if ((greeting_.batches || incident->is_of_any_request) && batch.size() > 1) {
      const auto middle = batch.begin() + std::ssize(batch) / 2;
      const bool in_first_half = settle({batch.begin(), middle});
      if (settle({middle, batch.end()}) || in_first_half) continue;
      failure.detail =
          text("in a batch of ", batch.size(), " from this case on; neither half does it alone");
    }
    if (failure.kind == FailureKind::timeout) --*batch.front().request->timeouts_left;
    if (failure.kind == FailureKind::shutdown) --lives_.endings_to_trace;
    *batch.front().response = std::move(failure);
  }
  return blamed;
}

std::vector<Response> Session::exchange(std::span<const Request> requests) {
  std::vector<Response> responses(requests.size());
  for (std::size_t next = 0; next < requests.size();) {
    std::vector<Open> batch;
    for (; next < requests.size() && batch.size() < greeting_.window; ++next) {
      batch.push_back({&requests[next], &responses[next]});
    }
    settle(std::move(batch));
  }
  return responses;
}

}  // namespace assay
