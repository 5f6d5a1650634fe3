// The members of each part of a result, for cache/Bytes.h.

#pragma once

#include "driver/lint/Result.h"

namespace cudatidy {

template <typename Archive> void fields(Archive &Pass, ElementAccess &A) {
  Pass(A.Thread, A.Element, A.Writes, A.IsAtWarning, A.IsWitness);
}
template <typename Archive> void fields(Archive &Pass, Details &D) {
  auto Level = static_cast<uint8_t>(D.Level);
  Pass(Level, D.Flow, D.Touched.Name, D.Touched.Length, D.Touched.Accesses);
  D.Level = static_cast<Severity>(Level);
}

} // namespace cudatidy

namespace cudatidy::lint {

template <typename Archive> void fields(Archive &Pass, Location &P) {
  Pass(P.File, P.Line, P.Column, P.Offset);
}
template <typename Archive> void fields(Archive &Pass, Edit &E) {
  Pass(E.File, E.Offset, E.Length, E.Text);
}
template <typename Archive> void fields(Archive &Pass, Message &M) {
  Pass(M.At, M.Text, M.Fix);
}
template <typename Archive> void fields(Archive &Pass, Finding &F) {
  Pass(F.Check, F.IsError, F.Warning, F.Notes, F.More);
}
template <typename Archive> void fields(Archive &Pass, Failure &F) {
  Pass(F.Unit, F.At, F.Cause, F.Advice, F.Missing);
}
template <typename Archive> void fields(Archive &Pass, GivenUp &G) {
  Pass(G.At, G.Function);
}
template <typename Archive> void fields(Archive &Pass, Source &S) {
  Pass(S.File, S.Hash, S.IsFiltered, S.Guard, S.Ways);
}
template <typename Archive> void fields(Archive &Pass, Gap &G) {
  Pass(G.File, G.Line, G.Reason);
}
template <typename Archive> void fields(Archive &Pass, Judged &J) {
  Pass(J.File, J.Line, J.Function, J.IsKernel, J.IsGivenUp, J.Gaps,
       J.IsTemplate);
}
template <typename Archive> void fields(Archive &Pass, Result &R) {
  Pass(R.Findings, R.Failures, R.GivenUpOn, R.Sources, R.Functions, R.IsLinked);
}

} // namespace cudatidy::lint
