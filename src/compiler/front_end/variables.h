/* nvcc's rules for variables, where they are wider than Clang's. */
#pragma once

#include "compiler/front_end/unit.h"

namespace heddle
{

class Variables
{
  public:
    explicit Variables(Unit &unit) : unit(unit)
    {
    }

    /* Before Clang reads the initialiser. */
    void declare(VarDecl *variable);
    /* As often as there is a chance, since Clang has no hook for the end of a declaration. */
    void follow();
    void follow_instantiation();
    /* After the last instantiation: takes back what was only shown to Clang. */
    void restore();

  private:
    void hide_shared(VarDecl *variable);
    void reveal_shared(VarDecl *variable);
    bool may_be_folded(const VarDecl *variable) const;
    void check_static_local(const VarDecl *variable);

    Unit &unit;
    VarDecl *hidden_global = nullptr;
    VarDecl *real_constant = nullptr; /* whose initialiser is still to come */
};

} // namespace heddle
