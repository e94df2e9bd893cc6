#include "conformance/runner/session.h"

#include <algorithm>
#include <utility>

#include "reference/core/error.h"

namespace assay {

Session::Session(ChannelFactory open_channel, Seconds timeout)
    : open_channel_(std::move(open_channel)), timeout_(timeout) {
  connect();
  greeting_ = connection_->greeting();
}

void Session::connect() {
  std::unique_ptr<Channel> channel = open_channel_();
  is_lossy_ = channel->lossy_rate() > 0;
  connection_ = (is_lossy_ ? connect_by_lossy_link : connect_by_pipe)(std::move(channel), timeout_);
}

std::optional<Failure> Session::attempt(std::span<const Open> batch) {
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
  std::vector<std::string_view> payloads;
  for (const Open& open : batch) payloads.emplace_back(open.request->payload);
  std::optional<Failure> incident = connection_->exchange(
      payloads,
      [&](std::size_t position, Reply reply) { *batch[position].response = std::move(reply); });
  if (!connection_->usable()) connection_.reset();
  return incident;
}

// A board may reset or fall silent for reasons of its own, so that must repeat on the same case.
std::optional<Failure> Session::confirm(const Open& suspect, Failure incident) {
  const int repeats = incident.kind == FailureKind::timeout ? 1 : 2;
  for (int i = 0; i < repeats; ++i) {
    std::optional<Failure> again = attempt({&suspect, 1});
    if (is_lost_) {
      incident.detail =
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
    std::optional<Failure> incident = attempt(batch);
    if (incident && is_lossy_) incident = confirm(batch.front(), std::move(*incident));
    if (!incident) continue;
    std::erase_if(batch,
                  [](const Open& open) { return std::holds_alternative<Reply>(*open.response); });
    blamed = true;
    // A backend that answers as it goes was at the first open request. One that batches could have
    // been at any, so its halves run apart.
    if (greeting_.batches && batch.size() > 1) {
      const auto middle = batch.begin() + std::ssize(batch) / 2;
      const bool in_first_half = settle({batch.begin(), middle});
      if (settle({middle, batch.end()}) || in_first_half) continue;
      incident->detail =
          text("in a batch of ", batch.size(), " from this case on; neither half does it alone");
    }
    if (incident->kind == FailureKind::timeout) --*batch.front().request->timeouts_left;
    *batch.front().response = std::move(*incident);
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
