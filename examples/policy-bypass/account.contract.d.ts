// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address, ValInput } from "squall-fuzz";

export interface Account {
  /**
   * Creates a new context rule with the specified configuration, returning
   * the newly created `ContextRule` with a unique ID assigned. Installs
   * all specified policies during creation.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_type` - The type of context this rule applies to.
   * * `name` - Human-readable name for the context rule.
   * * `valid_until` - Optional expiration ledger sequence.
   * * `signers` - List of signers authorized by this rule.
   * * `policies` - Map of policy addresses to their installation parameters.
   *
   * # Errors
   *
   * * [`SmartAccountError::NoSignersAndPolicies`] - When both signers and
   * policies are empty.
   * * [`SmartAccountError::TooManySigners`] - When signers exceed
   * MAX_SIGNERS (15).
   * * [`SmartAccountError::TooManyPolicies`] - When policies exceed
   * MAX_POLICIES (5).
   * * [`SmartAccountError::DuplicateSigner`] - When the same signer appears
   * multiple times.
   * * [`SmartAccountError::PastValidUntil`] - When valid_until is in the
   * past.
   * * [`SmartAccountError::MathOverflow`] - When the context rule, si
   */
  add_context_rule(args: { context_type: ContextRuleTypeInput; name: string; valid_until?: number | undefined; signers: readonly SignerInput[]; policies: ReadonlyMap<Address, ValInput> | readonly (readonly [Address, ValInput])[] }): ContextRule;
  /**
   * Adds a new policy to an existing context rule, installs it, and returns
   * the assigned policy ID. The policy's `install` method will be called
   * during this operation.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to modify.
   * * `policy` - The address of the policy contract to add.
   * * `install_param` - The installation parameter for the policy.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   * * [`SmartAccountError::DuplicatePolicy`] - When the policy already
   * exists in the rule.
   * * [`SmartAccountError::TooManyPolicies`] - When adding would exceed
   * MAX_POLICIES (5).
   *
   * # Events
   *
   * * topics - `["policy_added", context_rule_id: u32]`
   * * data - `[policy_id: u32]`
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::add_policy`].
   */
  add_policy(args: { context_rule_id: number; policy: Address; install_param: ValInput }): number;
  /**
   * Adds a new signer to an existing context rule, returning the assigned
   * signer ID.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to modify.
   * * `signer` - The signer to add to the context rule.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   * * [`SmartAccountError::DuplicateSigner`] - When the signer already
   * exists in the rule.
   * * [`SmartAccountError::TooManySigners`] - When adding would exceed
   * MAX_SIGNERS (15).
   *
   * # Events
   *
   * * topics - `["signer_added", context_rule_id: u32]`
   * * data - `[signer_id: u32]`
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::add_signer`].
   */
  add_signer(args: { context_rule_id: number; signer: SignerInput }): number;
  /**
   * Computes the digest that [`Signer::External`] signers sign for
   * `preimage`, that is `sha256(preimage.to_xdr())`. A pure helper for
   * off-chain clients: simulating it verifies a locally computed digest
   * before any signature is collected, and it exposes
   * [`AuthDigestPreimage`] in the contract spec so generated bindings can
   * encode the value that [`Signer::Delegated`] signers authorize.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `preimage` - The structured message that signers commit to.
   */
  auth_digest(args: { preimage: AuthDigestPreimageInput }): Buffer;
  /**
   * Executes a function call on a target contract from within the smart
   * account context.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `target` - The address of the contract to call.
   * * `target_fn` - The function name to invoke on the target contract.
   * * `target_args` - Arguments to pass to the target function.
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then calling
   * `e.invoke_contract()`.
   */
  execute(args: { target: Address; target_fn: string; target_args: readonly ValInput[] }): void;
  /**
   * Retrieves a context rule by its unique ID, returning the
   * `ContextRule` containing all metadata, signers, and policies.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The unique identifier of the context rule to
   * retrieve.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   */
  get_context_rule(args: { context_rule_id: number }): ContextRule;
  /**
   * Retrieves the number of all context rules, including expired rules.
   * Defaults to 0.
   *
   * A count of 0 means the account cannot authorize anything, including
   * adding a rule back. A non-zero count does not rule this out either,
   * since the remaining rules may all be expired or scoped to other
   * contracts (refer to [`SmartAccount::remove_context_rule`]).
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   */
  get_context_rules_count(): number;
  /**
   * Retrieves the global registry ID for a policy.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `policy` - The policy address to look up.
   *
   * # Errors
   *
   * * [`SmartAccountError::PolicyNotFound`] - When the policy is not
   * registered in the global registry.
   */
  get_policy_id(args: { policy: Address }): number;
  /**
   * Retrieves the global registry ID for a signer.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `signer` - The signer to look up.
   *
   * # Errors
   *
   * * [`SmartAccountError::SignerNotFound`] - When the signer is not
   * registered in the global registry.
   */
  get_signer_id(args: { signer: SignerInput }): number;
  /**
   * Removes a context rule and cleans up all associated data. This function
   * uninstalls all policies associated with the rule and removes all stored
   * data including signers, policies, and metadata.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to remove.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   *
   * # Events
   *
   * * topics - `["context_rule_removed", context_rule_id: u32]`
   * * data - `[]`
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::remove_context_rule`].
   *
   * The library does not stop the account from removing the last context
   * rule that can authorize calls to the account itself (a `Default` rule,
   * or a `CallContract` rule for the account's own address). Every
   * management function, including [`SmartAccount::add_context_rule`],
   * needs such a rule, so once none is valid the account is locked
   * permanentl
   */
  remove_context_rule(args: { context_rule_id: number }): void;
  /**
   * Removes a policy from an existing context rule and uninstalls it. The
   * policy's `uninstall` method will be called during this operation.
   * Removing the last policy is allowed only if the rule has at least
   * one signer.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to modify.
   * * `policy_id` - The ID of the policy to remove from the context rule.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   * * [`SmartAccountError::PolicyNotFound`] - When the policy doesn't exist
   * in the rule.
   *
   * # Events
   *
   * * topics - `["policy_removed", context_rule_id: u32]`
   * * data - `[policy_id: u32]`
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::remove_policy`].
   */
  remove_policy(args: { context_rule_id: number; policy_id: number }): void;
  /**
   * Removes a signer from an existing context rule. Removing the last signer
   * is allowed only if the rule has at least one policy.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to modify.
   * * `signer_id` - The ID of the signer to remove from the context rule.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   * * [`SmartAccountError::SignerNotFound`] - When the signer doesn't exist
   * in the rule.
   *
   * # Events
   *
   * * topics - `["signer_removed", context_rule_id: u32]`
   * * data - `[signer_id: u32]`
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::remove_signer`].
   */
  remove_signer(args: { context_rule_id: number; signer_id: number }): void;
  /**
   * Updates the name of an existing context rule, returning the updated
   * `ContextRule` with the new name.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to update.
   * * `name` - The new human-readable name for the context rule.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   *
   * # Events
   *
   * * topics - `["context_rule_meta_updated", context_rule_id: u32]`
   * * data - `[name: String, valid_until: Option<u32>]` (`valid_until` is
   * left out of the data when it is `None`)
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::update_context_rule_name`].
   */
  update_context_rule_name(args: { context_rule_id: number; name: string }): ContextRule;
  /**
   * Updates the expiration time of an existing context rule, returning the
   * updated `ContextRule` with the new expiration time.
   *
   * # Arguments
   *
   * * `e` - Access to the Soroban environment.
   * * `context_rule_id` - The ID of the context rule to update.
   * * `valid_until` - New optional expiration ledger sequence. Use `None`
   * for no expiration.
   *
   * # Errors
   *
   * * [`SmartAccountError::ContextRuleNotFound`] - When no context rule
   * exists with the given ID.
   * * [`SmartAccountError::PastValidUntil`] - When valid_until is in the
   * past.
   *
   * # Events
   *
   * * topics - `["context_rule_meta_updated", context_rule_id: u32]`
   * * data - `[name: String, valid_until: Option<u32>]` (`valid_until` is
   * left out of the data when it is `None`)
   *
   * # Notes
   *
   * Defaults to requiring authorization from the smart account itself
   * (`e.current_contract_address().require_auth()`) and then delegating to
   * [`storage::update_context_rule_valid_until`].
   *
   * The library does not stop the account from giving an expiry to the last
   * context rule that can authorize calls to the account itself (a
   */
  update_context_rule_valid_until(args: { context_rule_id: number; valid_until?: number | undefined }): ContextRule;
}

export interface AccountConstructor { owner: SignerInput }

export type ContextRuleType = { tag: "Default" } | { tag: "CallContract"; values: [string] } | { tag: "CreateContract"; values: [Buffer] } | { tag: "CreateContractExternalRef"; values: [string, string] };

export type Signer = { tag: "Delegated"; values: [string] } | { tag: "External"; values: [string, Buffer] };

export interface ContextRule { context_type: ContextRuleType; id: number; name: string; policies: string[]; policy_ids: number[]; signer_ids: number[]; signers: Signer[]; valid_until: number | undefined }

export type ContextRuleTypeInput = { tag: "Default" } | { tag: "CallContract"; values: readonly [Address] } | { tag: "CreateContract"; values: readonly [Uint8Array] } | { tag: "CreateContractExternalRef"; values: readonly [Address, string] };

export type SignerInput = { tag: "Delegated"; values: readonly [Address] } | { tag: "External"; values: readonly [Address, Uint8Array] };

export interface AuthDigestPreimageInput { account: Address; context_rule_ids: readonly number[]; signature_payload: Uint8Array }
