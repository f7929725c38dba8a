//! What `#[napi]` means in the portable build, so that both back ends have one list of methods.

use convert_case::{Case, Casing};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{FnArg, ImplItem, Item, ItemImpl, ReturnType, Signature, Type, parse_macro_input, parse_quote};

#[proc_macro_attribute]
pub fn napi(kind: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match parse_macro_input!(item as Item) {
        Item::Fn(function) => {
            let name = &function.sig.ident;
            let export = export("", quote!(#name), &function.sig);
            quote!(#function #export)
        }
        Item::Impl(block) => methods(block),
        Item::Struct(mut record) if kind.to_string() == "object" => {
            for field in record.fields.iter_mut().filter(|field| is_named(&field.ty, "Option")) {
                field.attrs.push(parse_quote!(#[serde(default, skip_serializing_if = "Option::is_none")]));
            }
            quote!(#[derive(serde::Serialize, serde::Deserialize)] #[serde(rename_all = "camelCase")] #record)
        }
        Item::Struct(class) => {
            let name = &class.ident;
            quote!(#class crate::binding::class!(#name);)
        }
        other => quote!(#other),
    }
    .into()
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == name))
}

fn methods(mut block: ItemImpl) -> TokenStream {
    let (class, mut exports) = (&block.self_ty, TokenStream::new());
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        if method.attrs.extract_if(.., |attribute| attribute.path().is_ident("napi")).count() > 0 {
            let name = &method.sig.ident;
            exports.extend(export(&format!("{}.", quote!(#class)), quote!(#class::#name), &method.sig));
        }
    }
    quote!(#block #exports)
}

/// A method takes its object as its first argument, and a constructor gives one.
fn export(prefix: &str, function: TokenStream, signature: &Signature) -> TokenStream {
    let name = format!("{prefix}{}", signature.ident.to_string().to_case(Case::Camel));
    let names: Vec<_> = (0..signature.inputs.len()).map(|at| format_ident!("argument_{at}")).collect();
    let mut call = quote!(#function(#(#names),*));
    if !matches!(&signature.output, ReturnType::Type(_, ty) if is_named(ty, "Result")) {
        call = quote!(Ok(#call));
    }
    if !prefix.is_empty() && !matches!(signature.inputs.first(), Some(FnArg::Receiver(_))) {
        call = quote!(#call.map(crate::binding::into_handle));
    }
    let arguments = if names.is_empty() { quote!(_: serde::de::IgnoredAny) } else { quote!((#(#names,)*)) };
    quote!(const _: () = {
        #[unsafe(export_name = #name)]
        extern "C" fn exported() -> *const u8 {
            crate::binding::serve(|#arguments| #call)
        }
    };)
}
