// Says where a program may get by with a failure whose status it drops. A check
// that stops the program would there break runs that work:
//
//   cudaGetDeviceCount(&n);              cudaPointerGetAttributes(&about, p);
//   if (n == 0) return runOnHost();      cudaGetLastError();

#pragma once

#include "analysis/Analysis.h"
#include "analysis/host/HostFacts.h"
#include "analysis/models/Table.h"
#include "analysis/syntax/Usage.h"
#include <map>

namespace cudatidy {

class Tolerance {
public:
  explicit Tolerance(Analysis &Unit)
      : Unit(Unit), Code(Unit.program()), Api(Unit.api()) {}

  /// Whether the program may go on rightly after \p Call has failed.
  bool toleratesFailure(const CallExpr *Call, const FunctionDecl *Within);

  /// Whether the runtime's last error may hold such a failure at \p Node.
  bool followsToleratedFailure(const Stmt *Node, const FunctionDecl *Within);

private:
  /// A node, and the function that holds it.
  using Point = std::pair<const Stmt *, const FunctionDecl *>;
  /// For each function, the nodes in it that are a point or lead to it.
  using Routes =
      llvm::DenseMap<const FunctionDecl *, SmallVector<const Stmt *, 1>>;

  void index();
  bool isKnownToFail(const CallExpr *Call);
  bool hasTestedOutput(const CallExpr *Call);
  const Routes &routesTo(Point Target);
  bool mayPrecede(Point First, Point Second);

  Analysis &Unit;
  const Program &Code;
  const models::Table &Api;
  Usages Uses;
  bool IsIndexed = false;
  /// The reads of the last error after which the program goes on.
  std::vector<Point> MildReads;
  /// The runtime's calls whose status goes nowhere but to the last error.
  std::vector<Point> Ignored;
  llvm::DenseMap<const FunctionDecl *, std::vector<Point>> Callers;
  /// The place of each call in the order of execution. A loop's share one.
  llvm::DenseMap<const Stmt *, unsigned> Order;
  std::map<Point, Routes> KnownRoutes;
};

} // namespace cudatidy
