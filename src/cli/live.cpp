// `fsm view --live`: a server on loopback for the viewer's page and one trace.
#include <fmt/format.h>
#include <httplib.h>
#include <fsm/trace.hpp>

#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "browser.hpp"
#include "commands.hpp"
#include "files.hpp"
#include "live_file.hpp"

namespace fsm::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* loopback = "127.0.0.1";
constexpr auto time_between_looks = 20ms;
constexpr auto longest_silence = 1s;
/// Long enough for a browser to start.
constexpr auto time_to_linger = 15s;

/// Any site can make a browser call loopback, and can point a name of its own there.
bool is_from_our_page(const httplib::Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string origin = request.get_header_value("Origin");
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  return (host == fmt::format("{}:{}", loopback, port) ||
          host == fmt::format("localhost:{}", port)) &&
         (origin.empty() || origin == "http://" + host) &&
         (site.empty() || site == "none" || site == "same-origin");
}

/// Through a provider, since the library would spend seconds compressing a plain body.
void answer(httplib::Response& response, std::string body, const char* type) {
  const std::size_t size = body.size();
  response.set_content_provider(
      size, type,
      [body = std::move(body)](std::size_t start, std::size_t length, httplib::DataSink& sink) {
        return start <= body.size() && length <= body.size() - start &&
               sink.write(body.data() + start, length);
      });
}

std::string wait_for_news(LiveFile& file, const httplib::Request& request) {
  const std::string next = request.get_param_value("next");
  std::size_t count = 0;
  std::from_chars(next.data(), next.data() + next.size(), count);
  for (const Clock::time_point due = Clock::now() + longest_silence;;) {
    if (auto news = file.news(request.get_param_value("file"), count, Clock::now() >= due)) {
      return *std::move(news);
    }
    std::this_thread::sleep_for(time_between_looks);
  }
}

/// Returns the port.
int listen_on_loopback(httplib::Server& server, int port) {
  // The library's own options would let another program share the port.
  server.set_socket_options([]([[maybe_unused]] auto socket) {
#ifndef _WIN32
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);  // NOLINT(*-vararg)
#endif
  });
  server.set_tcp_nodelay(true);
  const int bound = port == 0 ? server.bind_to_any_port(loopback)
                              : (server.bind_to_port(loopback, port) ? port : -1);
  if (bound > 0) return bound;
  throw std::runtime_error(
      fmt::format("cannot listen on {}:{}; the port may be in use", loopback, port));
}

/// The program that started us has ended, or crashed, which is when its trace is wanted most.
[[noreturn]] void end_when_abandoned(const std::atomic<Clock::time_point>& last_request) {
  while (std::getchar() != EOF) {
  }
  while (Clock::now() - last_request.load() < time_to_linger) std::this_thread::sleep_for(1s);
  std::_Exit(0);
}

}  // namespace

void view_live(const ViewArguments& arguments) {
  LiveFile file(arguments.trace);
  static std::atomic<Clock::time_point> last_request = Clock::now();
  httplib::Server server;
  const int port = listen_on_loopback(server, arguments.port);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Content-Security-Policy", "frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
  // Everything is answered here, before the library would read a request's body.
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    response.status = 200;
    if (!is_from_our_page(request, port)) {
      response.status = 403;
      answer(response, "Open the address that fsm view printed.\n", "text/plain");
    } else if (request.method != "GET") {
      response.status = 405;
    } else if (request.path == "/") {
      answer(response, TraceFollower::page(), "text/html; charset=utf-8");
    } else if (request.path == "/news") {
      last_request = Clock::now();
      answer(response, wait_for_news(file, request), "application/json");
    } else {
      response.status = 404;
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  // Or the unread body of a refused request would be taken for the next request.
  server.set_keep_alive_max_count(1);

  const std::string address = fmt::format("http://{}:{}/", loopback, port);
  print(address + '\n');
  if (arguments.opens_browser && !open_in_browser(address)) {
    std::cerr << "warning: found no browser to start; open the address above\n";
  }
  if (arguments.is_attached) std::thread([] { end_when_abandoned(last_request); }).detach();
  if (!server.listen_after_bind()) throw std::runtime_error("the server has stopped");
}

}  // namespace fsm::cli
