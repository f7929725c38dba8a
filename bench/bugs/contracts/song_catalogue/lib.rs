//! Lists songs, each with its writer and the wallet that its royalties go to. `royalty_till` pays them.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype};

#[contracttype]
enum Key {
    Writer(u32),
    Wallet(u32),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum CatalogueError {
    AlreadyListed = 1,
    UnknownSong = 2,
}

#[contract]
pub struct SongCatalogue;

#[contractimpl]
impl SongCatalogue {
    pub fn publish(env: Env, writer: Address, song_id: u32) -> Result<(), CatalogueError> {
        writer.require_auth();
        if env.storage().persistent().has(&Key::Writer(song_id)) {
            return Err(CatalogueError::AlreadyListed);
        }
        env.storage().persistent().set(&Key::Writer(song_id), &writer);
        Ok(())
    }

    pub fn reroute(env: Env, song_id: u32, wallet: Address) -> Result<(), CatalogueError> {
        let storage = env.storage().persistent();
        let writer: Address = storage.get(&Key::Writer(song_id)).ok_or(CatalogueError::UnknownSong)?;
        // The bug: the writer is not asked, so anyone can have the royalties.
        if cfg!(feature = "fixed") {
            writer.require_auth();
        }
        storage.set(&Key::Wallet(song_id), &wallet);
        Ok(())
    }

    /// The writer's own, until they name another.
    pub fn wallet_of(env: Env, song_id: u32) -> Result<Address, CatalogueError> {
        let storage = env.storage().persistent();
        let wallet = storage.get(&Key::Wallet(song_id)).or_else(|| storage.get(&Key::Writer(song_id)));
        wallet.ok_or(CatalogueError::UnknownSong)
    }
}
