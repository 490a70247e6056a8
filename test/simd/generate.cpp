// generate <file> <seed> <count>: writes that many random kernels of each kind, as tests.
//
// The kernels have no undefined behaviour and no race. They mix what a vectorizer must tell apart:
// uniform, affine and varying values; indices that wrap inside a vector; loops left at different
// times; jumps into loops; private arrays; and barriers under conditions that only look varying.
#include <fstream>
#include <functional>
#include <initializer_list>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using text = std::string;
using choice = std::function<text()>;

/// Which work-items are sure to run a statement together.
enum class together { nobody, sub_group, work_group };

struct place {
  int depth;
  together with;
  bool in_loop = false;
  bool may_return = false;

  place inside(together inner) const { return {depth - 1, inner, in_loop, may_return}; }
};

class generator {
public:
  explicit generator(unsigned seed) : random_(seed) {}

  text kernel(bool has_groups) {
    const place last = {3, together::nobody, false, true};
    return (has_groups ? block({3, together::work_group}, 4) : block({3, together::nobody}, 2)) +
           block(last, 2);
  }

private:
  unsigned below(size_t bound) { return random_() % bound; }
  text pick(std::initializer_list<const char*> all) { return all.begin()[below(all.size())]; }
  text choose(std::initializer_list<choice> all) { return all.begin()[below(all.size())](); }
  text number(unsigned bound) { return std::to_string(below(bound)) + "u"; }
  text variable() { return "v" + std::to_string(below(4)); }
  text fresh(const char* stem) { return stem + std::to_string(names_++); }

  /// Fills each `$` with the next part. A braced list is evaluated in order, unlike operands.
  static text fill(text pattern, std::initializer_list<text> parts) {
    size_t at = 0;
    for (const text& part : parts) {
      at = pattern.find('$', at);
      pattern.replace(at, 1, part);
      at += part.size();
    }
    return pattern;
  }

  text uniform() {
    if (!counters_.empty() && below(2) == 0) return counters_[below(counters_.size())];
    return below(2) == 0 ? number(40) : pick({"e.p", "e.q", "e.n", "120u", "32750u", "~20u"});
  }

  text affine(int depth) {
    if (depth == 0) return pick({"u32(e.id())", "u32(e.id())", "u32(e.local_id())"});
    const auto form = [&](const char* pattern) {
      return [this, pattern, depth] { return fill(pattern, {affine(depth - 1), uniform()}); };
    };
    return choose(
        {form("($ + $)"), form("($ - $)"), form("(~$ + $)"), form("($ * 2u + $)"),
         form("($ * 3u - $)"), form("($ % ($ + 1u))"), form("($ / ($ + 1u))"),
         form("u32(int($) / int($ % 200u + 1u))"), form("u32(int($) % int($ % 90u + 1u))"),
         form("std::min($, $)"), form("u32(std::max(int($), int($)))"), form("(($ + $) >> 6)"),
         form("(($ - $) & 127u)"), form("(($ + $) & ~63u)"), form("u32(int(($ + $) << 24) >> 24)"),
         [&] { return fill("($ ? $ : $)", {condition(0), affine(depth - 1), affine(0)}); }});
  }

  text index(int depth) { return below(4) != 0 ? affine(below(3)) : value(depth); }

  text value(int depth) {
    if (depth <= 0)
      return choose({[&] { return variable(); }, [&] { return variable(); },
                     [&] { return uniform(); }, [&] { return affine(below(3)); }});
    return choose({
        [&] {
          return fill("($ $ $)", {value(depth - 1), pick({"+", "-", "*", "^", "|"}), value(0)});
        },
        [&] { return fill("($ / ($ % 7u + 1u))", {value(depth - 1), value(0)}); },
        [&] { return fill("($ ? $ : $)", {condition(depth - 1), value(depth - 1), value(0)}); },
        [&] {
          return fill("u32($[$($)])",
                      {pick({"e.words", "e.words", "e.bytes", "e.longs"}),
                       pick({"std::int16_t", "std::int8_t", "std::uint8_t"}), index(depth - 1)});
        },
        [&] {
          return fill("e.words[e.id() $ $ % 50u]",
                      {pick({"+", "* 2 +", "* 4 +", "* 7 +"}), uniform()});
        },
        [&] {
          return fill("e.words[int(e.id()) * $ - int($ % 99u)]",
                      {pick({"1", "-1", "2"}), uniform()});
        },
        [&] { return fill("table[$ % 6u]", {below(2) == 0 ? uniform() : value(depth - 1)}); },
        [&] { return fill("u32(float($ & 1023u) * 0.5f)", {value(depth - 1)}); },
    });
  }

  text condition(int depth) {
    const auto order = [&] { return pick({"<", "<=", ">", "==", "!="}); };
    if (depth > 0 && below(3) == 0)
      return fill("($ $ $)", {condition(depth - 1), pick({"&&", "||"}), condition(depth - 1)});
    return choose({
        [&] { return fill("($ $ $)", {affine(0), order(), uniform()}); },
        [&] { return fill("(int($) $ int($))", {affine(depth), order(), uniform()}); },
        [&] { return fill("($ $ $)", {uniform(), order(), uniform()}); },
        [&] { return fill("($ % $ == 0)", {variable(), pick({"2u", "3u", "23u"})}); },
    });
  }

  /// A number that the work-items which are `with` each other agree on.
  text agreed(together with) {
    if (with == together::nobody) return value(1);
    if (with == together::sub_group) return "e.sub_group_id()";
    return below(2) == 0 ? uniform() : pick({"u32(e.group_id())", "e.reduce(v0)", "e.same()"});
  }

  together narrowed(together with) {
    if (with == together::nobody || below(3) == 0) return together::nobody;
    return below(4) == 0 ? together::sub_group : with;
  }

  text loop(place at) {
    place body = at.inside(narrowed(at.with));
    const text counter = fresh("i");
    const bool strided = body.with == together::nobody && below(3) == 0;
    const text bound =
        body.with == together::nobody && below(2) == 0 ? uniform() : agreed(body.with);
    const text head = strided ? fill("for (u32 $ = u32(e.id()); $ < 150u; $ += e.q + 40u)",
                                     {counter, counter, counter})
                              : fill("for (u32 $ = 0, end = $ % 4u; $ < end; ++$)",
                                     {counter, bound, counter, counter});
    body.in_loop = body.with == together::nobody;
    // A counter counts as uniform only where all work-items that go on agree on it.
    const bool usable = body.with != together::sub_group;
    if (usable) counters_.push_back(counter);
    const text inner = block(body, 3);
    if (usable) counters_.pop_back();
    return fill("$ {\n$}\n", {head, inner});
  }

  text loop_with_two_entries(place at) {
    const text counter = fresh("i");
    const text label = fresh("middle");
    const place body = {at.depth - 1, together::nobody, false, at.may_return};
    return fill(
        "{ u32 $ = 0; if $ goto $;\nfor (; $ < 3u; ++$) { {\n$} $: {\n$} } }\n",
        {counter, condition(0), label, counter, counter, block(body, 1), label, block(body, 1)});
  }

  text branch(place at) {
    const place arm = at.inside(narrowed(at.with));
    if (below(5) == 0)
      return fill(
          "switch ($ % 4u) { case 0: {\n$} break; case 1: {\n$} [[fallthrough]]; case 2: {\n$} }\n",
          {agreed(arm.with), block(arm, 1), block(arm, 1), block(arm, 1)});
    const text test =
        arm.with == together::nobody ? condition(1) : "(" + agreed(arm.with) + " & 1u)";
    return fill("if $ {\n$} else {\n$}\n",
                {test, block(arm, 2), below(2) == 0 ? block(arm, 2) : ""});
  }

  text exchange(together with) {
    if (with == together::work_group && below(4) != 0)
      return choose(
          {[&] { return fill("$ += e.exchange($, $);\n", {variable(), value(1), index(0)}); },
           [&] {
             return fill("$ ^= e.$($);\n", {variable(), pick({"reduce", "scan"}), value(1)});
           }});
    return choose(
        {[&] { return fill("$ += e.shuffle($, $);\n", {variable(), value(1), index(0)}); },
         [&] { return fill("$ ^= e.sub_group_scan($);\n", {variable(), value(1)}); }});
  }

  text statement(place at) {
    if (at.depth > 0 && below(2) == 0)
      return below(2) == 0 ? branch(at) : below(6) != 0 ? loop(at) : loop_with_two_entries(at);
    if (at.with != together::nobody && below(2) == 0) return exchange(at.with);
    if (at.in_loop && below(3) == 0)
      return fill("if $ $;\n", {condition(1), pick({"break", "continue"})});
    if (at.may_return && below(8) == 0) return fill("if $ return;\n", {condition(1)});
    return choose({
        [&] { return fill("$ = $;\n", {variable(), value(1)}); },
        [&] { return fill("$ += $;\n", {variable(), value(2)}); },
        [&] { return fill("$ += $;\n", {variable(), uniform()}); },
        [&] {
          return fill("table[$ % 6u] = $;\n", {below(2) == 0 ? uniform() : value(0), value(1)});
        },
        [&] {
          return fill("e.$($) += $;\n",
                      {pick({"forward", "backward", "strided"}), number(2), value(1)});
        },
        [&] { return fill("e.count($, $);\n", {below(2) == 0 ? uniform() : value(0), value(0)}); },
    });
  }

  text block(place at, unsigned longest) {
    text result;
    for (unsigned left = below(longest) + 1; left > 0; --left) result += statement(at);
    return result;
  }

  std::mt19937 random_;
  std::vector<text> counters_;
  int names_ = 0;
};

} // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: generate <file> <seed> <count>\n";
    return 2;
  }
  std::ofstream file(argv[1]);
  file << "#include \"random_kernel.hpp\"\n";
  const unsigned first = std::stoul(argv[2]);
  for (unsigned seed = first; seed < first + std::stoul(argv[3]); ++seed)
    for (const bool has_groups : {false, true})
      file << "RANDOM_KERNEL(" << (has_groups ? "Groups" : "Items") << ", " << seed << ") {\n"
           << generator(seed * 2 + has_groups).kernel(has_groups) << "}\n";
  return file.flush() ? 0 : 1;
}
