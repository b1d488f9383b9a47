#include "exec/scalar/one_agent.hpp"

#include "rules/choice.hpp"
#include "rules/transition.hpp"
#include "support/random.hpp"

namespace fsm::detail {

Node OneAgent::pick_child(Node parent) noexcept {
  const std::vector<Vertex>& states = chart().states;
  const Choose how = states[parent].choose;
  Picker picker;
  {
    const FloatScope standard;
    picker = {how, how == Choose::weighted ? draw(agent_.random) : 0};
  }
  for (const Node child : states[parent].children) {
    if (states[child].score == no_expr) continue;
    attempt(child, [&](const Context& context) {
      const double score = evaluate(states[child].score, context);
      picker.offer(child, score);
      if (step_.recorder != nullptr) step_.recorder->note_score(states[child].name.id(), score);
    });
  }
  return picker.picked();
}

void OneAgent::choose(Node parent) noexcept {
  Planner& planner = step_.kept_work->scratch->planner;
  const Planner::Interlude interlude(planner);
  const Descent descent = planner.plan_descent(agent_, parent, pick_child(parent));
  // Until now, the parent stood for the leaf that was not known.
  const bool was_target = change_.to.id() == chart().states[parent].name.id();
  const Change change{change_.from, was_target ? descent.to : change_.to, change_.event,
                      change_.data};
  OneAgent chosen(step_, change);
  descend(chosen, parent, descent);
}

}  // namespace fsm::detail
