/* Lambdas that pass from host code to kernels. */
#pragma once

#include "compiler/front_end/unit.h"

namespace heddle
{

/* The host launches a kernel by its mangled name, which holds the number of each lambda among its
 * template arguments. C++ counts a function's lambdas in order, and the two sides count differently
 * if __CUDA_ARCH__ hides one. So those lambdas are numbered by where they are written. */
class Lambdas
{
  public:
    explicit Lambdas(Unit &unit) : unit(unit)
    {
    }

    void declare(CXXMethodDecl *call_operator);
    /* Answers the __nv_is_extended_* traits, if this is an instance of the class behind them. */
    void answer_traits(CXXRecordDecl *record) const;
    /* After the parse. Also warns of what nvcc's rules on lambdas forbid. */
    void name_for_both_sides();

    std::vector<SourceRange> conditionals; /* from #if to #endif; inner ones first */

  private:
    SourceLocation anchor_of(const Decl *decl) const;
    unsigned number_at(SourceLocation place) const;
    void rename(TagDecl *local) const;

    Unit &unit;
    std::vector<const CXXMethodDecl *> annotated;
    DenseMap<SourceLocation, unsigned> numbers;
    std::set<std::pair<const Decl *, unsigned>> taken;
};

} // namespace heddle
