// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {signerOf} from "./Signatures.sol";
import {Token} from "./Token.sol";

/// Moves tokens once for each signature of their holder's, through the interface that ERC-7683 recommends: Permit2's.
///
/// A signature covers the chain, the caller and all the permit's terms. The digest is not Permit2's own, so it suits
/// only a signer that reads the digest off the call, as Squall does.
contract SignatureTransfer {
    struct Allowed {
        address token;
        uint256 amount;
    }

    struct Payment {
        address to;
        uint256 amount;
    }

    struct Permit {
        Allowed allowed;
        uint256 nonce;
        uint256 deadline;
    }

    struct BatchPermit {
        Allowed[] allowed;
        uint256 nonce;
        uint256 deadline;
    }

    error SignatureExpired();
    error InvalidNonce();
    error InvalidSigner();
    error InvalidAmount();

    mapping(address owner => mapping(uint256 nonce => bool)) private isUsed;

    function permitTransferFrom(Permit calldata permit, Payment calldata payment, address owner, bytes calldata signature)
        external
    {
        permitWitnessTransferFrom(permit, payment, owner, 0, "", signature);
    }

    function permitTransferFrom(
        BatchPermit calldata permit,
        Payment[] calldata payments,
        address owner,
        bytes calldata signature
    ) external {
        permitWitnessTransferFrom(permit, payments, owner, 0, "", signature);
    }

    function permitWitnessTransferFrom(
        Permit calldata permit,
        Payment calldata payment,
        address owner,
        bytes32 witness,
        string memory,
        bytes calldata signature
    ) public {
        use(owner, permit.nonce, permit.deadline, keccak256(abi.encode(permit, witness)), signature);
        pay(owner, permit.allowed, payment);
    }

    function permitWitnessTransferFrom(
        BatchPermit calldata permit,
        Payment[] calldata payments,
        address owner,
        bytes32 witness,
        string memory,
        bytes calldata signature
    ) public {
        use(owner, permit.nonce, permit.deadline, keccak256(abi.encode(permit, witness)), signature);
        for (uint256 at; at < payments.length; at++) {
            pay(owner, permit.allowed[at], payments[at]);
        }
    }

    function use(address owner, uint256 nonce, uint256 deadline, bytes32 terms, bytes calldata signature) private {
        if (block.timestamp > deadline) revert SignatureExpired();
        if (isUsed[owner][nonce]) revert InvalidNonce();
        isUsed[owner][nonce] = true;
        address signer = signerOf(keccak256(abi.encode(block.chainid, this, msg.sender, terms)), signature);
        if (signer != owner || signer == address(0)) revert InvalidSigner();
    }

    function pay(address owner, Allowed calldata allowed, Payment calldata payment) private {
        if (payment.amount > allowed.amount) revert InvalidAmount();
        Token(payable(allowed.token)).transferFrom(owner, payment.to, payment.amount);
    }
}
