#include "host/expr/pieces.hpp"

#include "host/expr/smoothness.hpp"

namespace stiction::expr {
namespace {

// A part of a piece that is still to be opened. The piece rises with it if `sign` is 1.
struct Opening {
  Expr piece;
  Expr part;
  int sign;
};

// Moves to the one operand that varies, as long as the operation is linear in it.
void descend(Opening& own, const Predicate& varies, const SignOf& sign_of) {
  for (;;) {
    const Op op = own.part.op();
    int position = 0;
    int slope = op == Op::Negate ? -1 : 0;
    if (op >= Op::Add && op <= Op::Divide) {
      position = varies(own.part.operand(1)) ? 1 : 0;
      const Expr other = own.part.operand(1 - position);
      if (varies(other) || (op == Op::Divide && position == 1)) return;
      slope = op == Op::Add ? 1 : op == Op::Subtract ? 1 - 2 * position : sign_of(other);
    }
    if (slope == 0) return;
    own = {own.piece, own.part.operand(position), own.sign * slope};
  }
}

bool has_kink(Expr value) {
  return has_part({value}, on::state, [](Expr part) {
    return part.op() == Op::Abs || part.op() == Op::Min || part.op() == Op::Max;
  });
}

// Another use could have the other sign.
bool is_used_once(Expr part, Expr root) {
  std::unordered_map<std::uint32_t, double> uses;
  for (const Expr node : postorder({&root, 1})) {
    double sum = node.same_as(part) ? 1 : 0;
    for (int i = 0; i < info(node.op()).arity; ++i) sum += uses[node.operand(i).id()];
    uses[node.id()] = sum;
  }
  return uses[root.id()] == 1;
}

// A kink among several terms that vary, as in z - max(x, 0).
std::optional<Opening> kinked_term(const Opening& own, const Predicate& varies,
                                   const SignOf& sign_of, int depth) {
  Opening found = own;
  descend(found, varies, sign_of);
  const Op op = found.part.op();
  if (!varies(found.part)) return std::nullopt;
  if (op == (found.sign > 0 ? Op::Min : Op::Max) || (op == Op::Abs && found.sign < 0))
    return is_used_once(found.part, found.piece) ? std::optional(found) : std::nullopt;
  if ((op != Op::Add && op != Op::Subtract) || depth == 0) return std::nullopt;
  for (const int position : {0, 1}) {
    const int sign = op == Op::Subtract && position == 1 ? -found.sign : found.sign;
    const Opening term{found.piece, found.part.operand(position), sign};
    if (const auto inner = kinked_term(term, varies, sign_of, depth - 1)) return inner;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Piece> pieces_of(Expr value, const Predicate& varies, const SignOf& sign_of,
                             std::size_t most) {
  constexpr int most_terms = 8;
  std::vector<Piece> pieces;
  for (std::vector<Expr> open{value}; !open.empty();) {
    Opening own{open.back(), open.back(), 1};
    open.pop_back();
    const auto kink =
        has_kink(own.piece) ? kinked_term(own, varies, sign_of, most_terms) : std::nullopt;
    if (kink) {
      const Expr first = kink->part.operand(0);
      for (const Expr branch :
           {kink->part.op() == Op::Abs ? -first : kink->part.operand(1), first}) {
        open.push_back(substitute({&own.piece, 1}, [&](Expr node) {
          return node.same_as(kink->part) ? std::optional(branch) : std::nullopt;
        })[0]);
      }
    } else {
      if (has_kink(own.piece)) descend(own, varies, sign_of);
      const bool is_convex = own.part.op() == Op::Abs && own.sign > 0 && varies(own.part);
      pieces.push_back({own.piece, is_convex ? std::optional(own.part) : std::nullopt});
    }
    if (pieces.size() + open.size() > most) return {{value}};
  }
  return pieces;
}

}  // namespace stiction::expr
