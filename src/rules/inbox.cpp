#include "rules/inbox.hpp"

#include <fsm/limits.hpp>

#include <utility>

#include "support/fail.hpp"

namespace fsm::detail {

void Inbox::add(const Definition& definition, const NameTable& events, const EventRef& event,
                const EventData& data, const Agents& agents, const AgentValues& each) {
  const bool is_new = is_new_event(definition, events, event);
  const EventId id = is_new ? EventId::none : look_up(events, "event", event).id();
  if (incoming_.count >= limits::queued_events) {
    fail(ErrorCode::limit, "at most {} events can be posted between two updates",
         limits::queued_events);
  }
  if (incoming_.count == incoming_.posts.size())
    incoming_.posts.push_back(std::make_unique<Post>());
  Post& post = *incoming_.posts[incoming_.count];
  post.event = id;
  if (is_new) post.new_name = event.name().text();
  post.is_for_all = agents.is_all();
  post.agents.assign(agents.list().begin(), agents.list().end());
  const std::size_t width = each.fields().size();
  post.value_names.resize(width);
  post.values.resize(width == 0 ? 0 : width * each.fields()[0].values.size());
  for (std::size_t field = 0; field < width; ++field) {
    const auto& [name, values] = each.fields()[field];
    post.value_names[field] = name;
    for (std::size_t i = 0; i < values.size(); ++i) post.values[i * width + field] = values[i];
  }
  post.data.assign(data);
  give_number(post);
  ++incoming_.count;
  has_posts_.store(true, std::memory_order_relaxed);
}

/// With the lock held.
void Inbox::give_number(Post& post) noexcept {
  post.number = next_number();
  next_number_.store(post.number + 1, std::memory_order_relaxed);
}

void Inbox::collect() noexcept {
  collected_.clear();
  const auto held = lock();
  std::swap(incoming_, collected_);
  has_posts_.store(false, std::memory_order_relaxed);
}

/// The first so many of those that were collected.
void Inbox::put_back(std::size_t count) {
  const auto held = lock();
  // Those that came meanwhile follow them, and the two batches change places.
  while (collected_.posts.size() < count + incoming_.count)
    collected_.posts.push_back(std::make_unique<Post>());
  for (std::size_t i = 0; i < incoming_.count; ++i)
    std::swap(collected_.posts[count + i], incoming_.posts[i]);
  collected_.count = count + std::exchange(incoming_.count, 0);
  std::swap(incoming_, collected_);
  has_posts_.store(true, std::memory_order_relaxed);
}

void Inbox::clear() noexcept {
  collected_.clear();
  const auto held = lock();
  incoming_.clear();
}

void Inbox::take(Posts posts, bool replaces) {
  const auto held = lock();
  incoming_.posts.reserve(incoming_.posts.size() + posts.size());
  if (replaces) incoming_.clear();
  for (std::unique_ptr<Post>& post : posts) {
    give_number(*post);
    incoming_.posts.push_back(std::move(post));
    std::swap(incoming_.posts[incoming_.count++], incoming_.posts.back());
  }
  // Those that were only kept for their memory would pile up.
  if (!posts.empty()) incoming_.posts.resize(incoming_.count);
  has_posts_.store(incoming_.count > 0, std::memory_order_relaxed);
}

void Inbox::make_room(std::size_t count) {
  const auto held = lock();
  incoming_.posts.reserve(incoming_.posts.size() + count);
}

void Inbox::Batch::clear() noexcept {
  for (; count > 0; --count) posts[count - 1]->data.drop_object();
}

}  // namespace fsm::detail
