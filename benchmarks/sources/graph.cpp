// Ranks and distances in a sparse graph, on the standard library's containers.
#include <algorithm>
#include <numeric>
#include <queue>
#include <vector>

struct Edge { int to; float length; };

class Graph {
  std::vector<std::vector<Edge>> edges;
  std::vector<double> rank, next;
  double damping = 0.85;

public:
  void iterate();
  std::vector<float> distances(int start) const;
  std::vector<int> by_rank() const;
};

void Graph::iterate() {
  for (size_t node = 0; node < next.size(); node++)
    next[node] = (1 - damping) / next.size();
  for (size_t node = 0; node < edges.size(); node++)
    for (const Edge &edge : edges[node])
      next[edge.to] += damping * rank[node] / edges[node].size();
  rank.swap(next);
}

std::vector<float> Graph::distances(int start) const {
  std::vector<float> best(edges.size(), 1e30f);
  std::priority_queue<std::pair<float, int>> open;
  open.emplace(best[start] = 0, start);
  while (!open.empty()) {
    int node = open.top().second;
    open.pop();
    for (const Edge &edge : edges[node])
      if (best[node] + edge.length < best[edge.to]) {
        best[edge.to] = best[node] + edge.length;
        open.emplace(-best[edge.to], edge.to);
      }
  }
  return best;
}

std::vector<int> Graph::by_rank() const {
  std::vector<int> order(rank.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return rank[a] > rank[b]; });
  return order;
}
