#include "crowd/audience.hpp"

#include <algorithm>
#include <functional>

namespace fsm::detail {

void Audience::exclude(std::uint32_t index) {
  if (!first_posts_) first_posts_ = Column<std::uint64_t>(slots_.capacity());
  first_posts_[index] = highest_first_post_ = inbox_.next_number();
}

/// Calls `visit(index, place)` for each agent that the post reaches.
template <class Visit>
void Audience::each_reached(const Inbox::Post& post, const Visit& visit) const {
  const auto offer = [&](std::uint32_t index, std::size_t place) {
    if (was_there(post, index)) visit(index, place);
  };
  if (post.is_for_all) slots_.living().each([&](std::uint32_t index) { offer(index, index); });
  for (std::size_t place = 0; place < post.agents.size(); ++place) {
    const AgentId agent = post.agents[place];
    if (slots_.contains(agent)) offer(slots_.unchecked_index(agent), place);
  }
}

void Audience::begin(const Inbox::Post& post) {
  const std::size_t width = post.value_names.size();
  reached_.clear();
  fields_.resize(width);
  values_.resize(std::max(values_.size(), width));
  for (std::vector<double>& values : values_) values.clear();
}

void Audience::add(const Inbox::Post& post, std::uint32_t index, std::size_t place) {
  reached_.push_back(slots_.ids()(index));
  for (std::size_t i = 0; const double value : post.values_at(place)) values_[i++].push_back(value);
}

Audience::Reached Audience::finish(const Inbox::Post& post) {
  for (std::size_t i = 0; i < fields_.size(); ++i) fields_[i] = {post.value_names[i], values_[i]};
  return {reached_, std::span<const FieldValues>(fields_)};
}

Audience::Reached Audience::of(const Inbox::Post& post) {
  const bool has_values = !post.value_names.empty();
  if (post.is_for_all && !has_values && post.number >= highest_first_post_) return {};

  begin(post);
  each_reached(post, [&](std::uint32_t index, std::size_t place) { add(post, index, place); });
  const auto index_of = [&](AgentId agent) { return slots_.unchecked_index(agent); };
  const bool is_everyone =
      !has_values && reached_.size() == slots_.living().size() &&
      std::ranges::adjacent_find(reached_, std::greater_equal(), index_of) == reached_.end();
  return is_everyone ? Reached() : finish(post);
}

Audience::Reached Audience::take(Inbox::Post& post, const ChosenAgents& chosen) {
  begin(post);
  others_.clear();
  others_values_.clear();
  each_reached(post, [&](std::uint32_t index, std::size_t place) {
    if (chosen.contains(index)) return add(post, index, place);
    others_.push_back(slots_.ids()(index));
    for (const double value : post.values_at(place)) others_values_.push_back(value);
  });
  post.is_for_all = false;
  post.agents = others_;
  post.values = others_values_;
  return finish(post);
}

void Audience::each_for(const Inbox::Post& post, AgentId agent,
                        const std::function<void(const EventData&)>& visit) const {
  const std::uint32_t index = slots_.unchecked_index(agent);
  if (!was_there(post, index)) return;
  const auto give = [&](std::size_t place) {
    EventData data(post.data.view().value);
    std::vector<Field> fields;
    for (std::size_t i = 0; const double value : post.values_at(place)) {
      const std::string& name = post.value_names[i++];
      if (name.empty()) {
        data.value = value;
      } else {
        fields.push_back({name, value});
      }
    }
    fields.insert(fields.end(), post.data.view().fields.begin(), post.data.view().fields.end());
    data.fields = fields;
    visit(data);
  };
  if (post.is_for_all) give(index);
  for (std::size_t place = 0; place < post.agents.size(); ++place) {
    if (post.agents[place] == agent) give(place);
  }
}

}  // namespace fsm::detail
