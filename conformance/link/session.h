// Gets every request an answer or the blame, restarting the backend as often as that takes.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "conformance/link/backend_lives.h"
#include "conformance/link/connection.h"

namespace assay {

struct Request {
  std::string payload;
  // Shared by many requests. Once it is spent they are skipped, or a kernel that always hangs
  // would take days.
  std::atomic<int>* timeouts_left;
  double timeouts = 1;  // as in an Errand
};

struct Skipped {};
using Response = std::variant<Skipped, Reply, Failure>;

class Session {
 public:
  // Starts the backend. Throws Error, here or later, if it will not start.
  Session(ChannelFactory open_channel, Seconds timeout, BackendLives& lives);
  ~Session() { restart(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Greeting& greeting() const { return greeting_; }

  // A board stopped answering, and could not be revived. Requests are skipped from then on.
  bool is_lost() const { return is_lost_; }

  // Lets the backend end, and notes it if that goes badly.
  void restart();

  std::vector<Response> exchange(std::span<const Request> requests);

 private:
  struct Open {
    const Request* request;
    Response* response;
  };

  struct Incident {
    Failure failure;
    bool is_of_any_request;  // and not just of the first that is open
  };

  bool settle(std::vector<Open> batch);
  std::optional<Incident> attempt(std::span<const Open> batch);
  std::optional<Incident> confirm(const Open& suspect, Incident incident);
  std::optional<Incident> inspect(std::optional<Failure> failure);
  std::optional<Failure> shut_down();
  void abandon();
  void connect();

  ChannelFactory open_channel_;
  Seconds timeout_;
  BackendLives& lives_;
  std::unique_ptr<Connection> connection_;
  bool is_lossy_ = false;
  bool is_lost_ = false;
  Greeting greeting_;
};

}  // namespace assay
