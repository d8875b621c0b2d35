// A ledger for several kinds of key and amount. The standard library's templates make it 9 MB of IR at -O2 -g.
#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

template <class Key, class Amount> struct Ledger {
  struct Entry { Key from, to; Amount amount; long day; };
  std::deque<Entry> pending;
  std::vector<Entry> booked;
  std::unordered_map<Key, Amount> balances;
  Amount fee;

  void book(long today) {
    std::sort(pending.begin(), pending.end(), [](auto &a, auto &b) { return a.day < b.day; });
    for (; !pending.empty() && pending.front().day <= today; pending.pop_front()) {
      const Entry &entry = booked.emplace_back(pending.front());
      balances[entry.from] -= entry.amount + fee;
      balances[entry.to] += entry.amount;
    }
  }

  void charge(Amount *totals) {
    for (size_t i = 0; i < booked.size(); i++)
      totals[i] = booked[i].amount + fee;
  }

  std::string report() const {
    std::map<Key, std::set<long>> days;
    for (const Entry &entry : booked)
      days[entry.from].insert(entry.day);
    std::vector<std::pair<Amount, Key>> ranking;
    for (const auto &[key, balance] : balances)
      ranking.emplace_back(balance, key);
    std::sort(ranking.rbegin(), ranking.rend());
    std::ostringstream text;
    for (const auto &[balance, key] : ranking)
      text << key << ' ' << balance << ' ' << days[key].size() << '\n';
    return text.str();
  }
};

template struct Ledger<std::string, double>;
template struct Ledger<int, long>;
template struct Ledger<long, float>;
template struct Ledger<char, int>;
template struct Ledger<short, double>;
