// What a diagram shows, apart from how a format spells it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// All of its texts are printable.
struct Diagram {
  struct Box {
    std::string name;
    std::vector<std::string> log;
    Node parent = root;
    std::vector<Node> children;  ///< Those shown, histories included.
    std::vector<Node> initial;
    bool is_outside = false;  ///< Shown only because an arrow leads between it and the part.
    bool is_marked = false;
    bool has_any = false;
    bool has_port = false;
  };

  /// Where an arrow begins or ends.
  struct End {
    enum class Kind : std::uint8_t {
      state,
      any,   ///< The node from which the state's any-state transitions fan out.
      port,  ///< A node that stands for a parent inside it, since no arrow can meet its border
             ///< there.
    };

    Node node = root;
    Kind kind = Kind::state;

    /// Such as `s3`. Names are only ever labels.
    [[nodiscard]] std::string id() const;
  };

  struct Arrow {
    End from;
    End to;
    const Edge* edge = nullptr;  ///< Null for the default of a history.
    std::string label;
  };

  explicit Diagram(const CompiledChart& compiled);

  /// Keeps `top`, and so many levels inside it; 0 stands for all.
  void narrow(Node top, std::size_t depth);

  [[nodiscard]] bool is_parent(Node node) const { return !boxes[node].children.empty(); }
  /// The innermost box around both ends.
  [[nodiscard]] Node around(const Arrow& arrow) const;
  /// The child of `parent` that holds `inner`, or `parent` itself.
  [[nodiscard]] Node child_towards(Node parent, Node inner) const;

  const CompiledChart& chart;
  std::vector<Box> boxes;  ///< By node.
  std::vector<Arrow> arrows;

 private:
  void add_arrows(const Edge& edge, const std::string& label);
};

[[nodiscard]] std::string write_dot(const Diagram& diagram);
[[nodiscard]] std::string write_mermaid(const Diagram& diagram);

}  // namespace fsm::detail
