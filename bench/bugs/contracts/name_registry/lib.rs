//! Gives each name one owner, and keeps a directory of the names in use.
#![no_std]

use soroban_sdk::{Address, Env, Symbol, Vec, contract, contracterror, contractimpl, contracttype};

const CAPACITY: u32 = 24;

#[contracttype]
enum Key {
    InUse,
    Directory,
    Owner(Symbol),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum RegistryError {
    Taken = 1,
    Full = 2,
    Unregistered = 3,
}

#[contract]
pub struct NameRegistry;

#[contractimpl]
impl NameRegistry {
    pub fn register(env: Env, owner: Address, name: Symbol) -> Result<(), RegistryError> {
        owner.require_auth();
        if Self::resolve(env.clone(), name.clone()).is_some() {
            return Err(RegistryError::Taken);
        }
        let in_use = Self::in_use(env.clone());
        if in_use >= CAPACITY {
            return Err(RegistryError::Full);
        }
        let mut directory = Self::directory(env.clone());
        directory.push_back(name.clone());
        env.storage().instance().set(&Key::Directory, &directory);
        env.storage().instance().set(&Key::InUse, &(in_use + 1));
        env.storage().persistent().set(&Key::Owner(name), &owner);
        Ok(())
    }

    pub fn assign(env: Env, name: Symbol, new_owner: Address) -> Result<(), RegistryError> {
        Self::resolve(env.clone(), name.clone()).ok_or(RegistryError::Unregistered)?.require_auth();
        env.storage().persistent().set(&Key::Owner(name), &new_owner);
        Ok(())
    }

    pub fn release(env: Env, name: Symbol) -> Result<(), RegistryError> {
        Self::resolve(env.clone(), name.clone()).ok_or(RegistryError::Unregistered)?.require_auth();
        // The bug: a released name frees its place but stays in the directory, which grows without limit.
        if cfg!(feature = "fixed") {
            let mut directory = Self::directory(env.clone());
            directory.remove(directory.first_index_of(&name).ok_or(RegistryError::Unregistered)?);
            env.storage().instance().set(&Key::Directory, &directory);
        }
        env.storage().instance().set(&Key::InUse, &(Self::in_use(env.clone()) - 1));
        env.storage().persistent().remove(&Key::Owner(name));
        Ok(())
    }

    pub fn resolve(env: Env, name: Symbol) -> Option<Address> {
        env.storage().persistent().get(&Key::Owner(name))
    }

    pub fn directory(env: Env) -> Vec<Symbol> {
        env.storage().instance().get(&Key::Directory).unwrap_or(Vec::new(&env))
    }

    pub fn in_use(env: Env) -> u32 {
        env.storage().instance().get(&Key::InUse).unwrap_or(0)
    }
}
