#include "analysis/lower/Frame.h"
#include "analysis/Budgets.h"
#include "clang/AST/ASTLambda.h"

namespace cudatidy::lower {

Frame::Frame(Module &Owner, const ir::Function &Lowered,
             const FunctionDecl *Definition, ir::Body &Made)
    : Owner(Owner), Build(Owner), Lowered(Lowered), Definition(Definition),
      Made(Made) {
  for (auto [Declared, Parameter] :
       llvm::zip(Definition->parameters(), Lowered.Parameters))
    Locals[Declared] = Parameter;
  Made.Variables = Lowered.Parameters.size();
  if (isLambdaCallOperator(Definition))
    cast<CXXMethodDecl>(Definition)
        ->getParent()
        ->getCaptureFields(Captures, CapturedThis);
}

void Frame::finish(Code Whole) {
  Made.Code = Whole;
  Made.Nodes = Build.nodes();
  Made.Uses = Owner.keep(Used.getArrayRef());
}

const ir::Variable *Frame::local(const ValueDecl *Declared) {
  const ir::Variable *&Known = Locals[Declared];
  if (!Known)
    Known = Owner.Declarations.inFrame(Declared, Declared->getType(),
                                       ir::Storage::Local, Made.Variables++);
  return Known;
}

const ir::Variable *Frame::temporary(QualType Type) {
  return Owner.Declarations.inFrame(nullptr, Type, ir::Storage::Temporary,
                                    Made.Variables++);
}

Code Frame::inTemporary(const Stmt *At, QualType Type,
                        llvm::function_ref<Code(Code)> Initialize) {
  const ir::Variable *Holder = temporary(Type);
  const Code Address = Build.addressOf(At, Holder);
  useDestructorOf(Holder->Of);
  ir::Node *Begun =
      Build.make(Op::Temporary, At, Address->Of, Initialize(Address));
  Begun->Named = Holder;
  return Begun;
}

Code Frame::withAlias(const Stmt *At, QualType Type, Code Address,
                      llvm::function_ref<Code(Code)> Use) {
  if (Address->Is == Op::Variable)
    return Use(Address);
  Code Alias = nullptr;
  const Code Bound = inTemporary(
      At, context().getLValueReferenceType(Type.getNonReferenceType()),
      [&](Code Name) {
        Alias = Name;
        return Address;
      });
  return Build.sequence(At, {Bound, Use(Alias)});
}

Code Frame::captured(const Stmt *At, const ValueDecl *Declared) {
  const FieldDecl *Field = Declared ? Captures.lookup(Declared) : CapturedThis;
  if (!Field)
    return nullptr;
  const ir::Field *Part = Owner.Types.field(Field);
  const Code Address = Build.member(
      At, Build.make(Op::This, At, Build.pointerTo(Part->Parent)), Part);
  return (Declared ? Part->Of->isReference() : Part->Of->isPointer())
             ? Build.load(At, Part->Of, Address)
             : Address;
}

Code Frame::self(const Stmt *At) {
  if (ObjectBeingListed)
    return ObjectBeingListed;
  if (const Code Outer = captured(At, nullptr))
    return Outer;
  return Build.make(
      Op::This, At,
      Build.pointerTo(Lowered.Class ? Lowered.Class : Build.Void));
}

int64_t Frame::labelNumber(const void *Label) {
  return Labels.try_emplace(Label, Labels.size() + 1).first->second;
}

const ir::Function *Frame::use(const FunctionDecl *Callee) {
  const ir::Function *Function = Owner.Declarations.function(Callee);
  if (Function->IsUserCode)
    Used.insert(Function);
  return Function;
}

void Frame::useDestructorOf(const ir::Type *Type) {
  Type = Type->innermost();
  if (Type->Is != ir::Type::Record || !Type->layout().NeedsDestruction ||
      !Type->layout().IsUserCode)
    return;
  if (const ir::Function *Destructor = Type->layout().Destructor;
      Destructor && Used.insert(Destructor))
    for (const ir::Field *Part : Type->layout().Fields)
      useDestructorOf(Part->Of);
}

Code Nested::cutOff(const Stmt *At) {
  if (F.Depth <= budget::LoweringDepth)
    return nullptr;
  F.Made.IsCutOff = true;
  return F.Build.unknown(At, F.Build.type({}),
                         "code that is nested too deeply");
}

} // namespace cudatidy::lower
