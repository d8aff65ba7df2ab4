//! Collects what the code of one module defines and what it names.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, Signature, Stmt, UseTree, Visibility};

/// A path as it is written.
#[derive(Clone)]
pub struct Path {
    pub segments: Vec<String>,
    pub line: usize,
}

/// One leaf of a `use`.
pub struct Import {
    pub path: Path,
    /// `None` for a glob.
    pub name: Option<String>,
    pub is_reexport: bool,
}

pub struct Method {
    pub name: String,
    /// Not counting `self`. `None` if it takes no `self`.
    pub arguments: Option<usize>,
    /// The type, if the method is in an inherent `impl`.
    pub owner: Option<Path>,
}

/// `.name(..)`.
pub struct Call {
    pub name: String,
    pub arguments: usize,
    pub line: usize,
}

#[derive(Default)]
pub struct Scan {
    pub defined: Vec<String>,
    pub imports: Vec<Import>,
    pub methods: Vec<Method>,
    /// In expressions, types, patterns and macros.
    pub paths: Vec<Path>,
    pub calls: Vec<Call>,
}

impl Scan {
    /// Leaves out the modules among the items.
    pub fn of(items: &[Item]) -> Self {
        let mut scan = Self::default();
        for item in items.iter().filter(|item| !is_test_item(item)) {
            scan.defined.extend(name_of(item));
            scan.visit_item(item);
        }
        scan
    }

    fn add_imports(&mut self, tree: &UseTree, mut segments: Vec<String>, is_reexport: bool) {
        let name = match tree {
            UseTree::Path(path) => {
                segments.push(path.ident.to_string());
                return self.add_imports(&path.tree, segments, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_imports(tree, segments.clone(), is_reexport);
                }
                return;
            }
            UseTree::Glob(_) => None,
            UseTree::Name(leaf) => {
                segments.push(leaf.ident.to_string());
                segments.iter().rfind(|segment| *segment != "self").cloned()
            }
            UseTree::Rename(leaf) => {
                segments.push(leaf.ident.to_string());
                Some(leaf.rename.to_string())
            }
        };
        self.imports.push(Import {
            path: Path { segments, line: tree.span().start().line },
            name,
            is_reexport,
        });
    }

    fn add_method(&mut self, signature: &Signature, owner: Option<Path>) {
        let arguments = signature.receiver().map(|_| signature.inputs.len() - 1);
        self.methods.push(Method { name: signature.ident.to_string(), arguments, owner });
    }

    /// A macro's input need not be Rust, so this only looks for `a::b` and `.name(..)`.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is =
            |at: usize, mark| matches!(tokens.get(at), Some(TokenTree::Punct(it)) if it.as_char() == mark);
        for (at, token) in tokens.iter().enumerate() {
            let line = token.span().start().line;
            match token {
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Ident(name) if at >= 1 && is(at - 1, '.') && !(at >= 2 && is(at - 2, '.')) => {
                    if let Some(TokenTree::Group(group)) = tokens.get(at + 1)
                        && group.delimiter() == Delimiter::Parenthesis
                        && let Ok(call) = syn::parse_str::<syn::ExprCall>(&format!("f{group}"))
                    {
                        self.calls.push(Call { name: name.to_string(), arguments: call.args.len(), line });
                    }
                }
                TokenTree::Ident(name) => {
                    let continues = at >= 3
                        && is(at - 1, ':')
                        && is(at - 2, ':')
                        && matches!(tokens[at - 3], TokenTree::Ident(_));
                    match self.paths.last_mut() {
                        Some(path) if continues => path.segments.push(name.to_string()),
                        _ => self.paths.push(Path { segments: vec![name.to_string()], line }),
                    }
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Scan {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    /// `pub(super)` names a module without depending on it.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_attribute(&mut self, _: &Attribute) {}

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let owner = match &*block.self_ty {
            syn::Type::Path(name) if block.trait_.is_none() => Some(path_of(&name.path)),
            _ => None,
        };
        for item in &block.items {
            if let ImplItem::Fn(method) = item
                && !is_test(&method.attrs)
            {
                self.add_method(&method.sig, owner.clone());
            }
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !is_test(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        self.add_method(&method.sig, None);
        visit::visit_trait_item_fn(self, method);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let is_test = match statement {
            Stmt::Item(item) => is_test_item(item),
            Stmt::Local(local) => is_test(&local.attrs),
            Stmt::Macro(call) => is_test(&call.attrs),
            Stmt::Expr(..) => false,
        };
        if !is_test {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path_of(path));
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let line = call.method.span().start().line;
        self.calls.push(Call { name: call.method.to_string(), arguments: call.args.len(), line });
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}

fn path_of(path: &syn::Path) -> Path {
    let segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    Path { segments, line: path.span().start().line }
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

pub fn is_test_item(item: &Item) -> bool {
    is_test(match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => return false,
    })
}

/// `#[cfg(test)]` or `#[cfg(all(test, ..))]`.
fn is_test(attributes: &[Attribute]) -> bool {
    let conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    conditions.filter_map(|it| it.meta.require_list().ok()).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}
