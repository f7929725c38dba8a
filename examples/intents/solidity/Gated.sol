// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Depot} from "./Depot.sol";
import {Signatures} from "./Payments.sol";

abstract contract Operated {
    address private immutable operator = msg.sender;

    modifier onlyOperator() {
        requireOperator(caller());
        _;
    }

    function requireOperator(address account) private view {
        require(operator == account, "not the operator");
    }

    function caller() private view returns (address) {
        return msg.sender;
    }
}

/// Gated by a stored address, in an inherited modifier.
contract ByAddress is Depot, Operated {
    constructor(uint32 localEid) Depot(localEid) {}

    function admit(bytes32, bytes calldata) internal override onlyOperator {}
}

/// Gated by one authority's signature, which a library recovers.
contract BySignature is Depot {
    address private immutable quoter;

    constructor(uint32 localEid, address quoter_) Depot(localEid) {
        quoter = quoter_;
    }

    function admit(bytes32 orderHash, bytes calldata extra) internal view override {
        require(Signatures.signerOf(orderHash, extra) == quoter, "not quoted");
    }
}

library Roles {
    struct Book {
        mapping(bytes32 role => mapping(address account => bool)) members;
    }

    error MissingRole();

    function check(Book storage book, bytes32 role, address account) internal view {
        if (!book.members[role][account]) revert MissingRole();
    }
}

/// Gated by a role that the operator manages, and that a library checks.
contract ByRole is Depot, Operated {
    using Roles for Roles.Book;

    bytes32 public constant FILLER_ROLE = keccak256("FILLER_ROLE");
    Roles.Book private roles;

    constructor(uint32 localEid) Depot(localEid) {}

    function grantRole(bytes32 role, address account) external onlyOperator {
        roles.members[role][account] = true;
    }

    function admit(bytes32, bytes calldata) internal view override {
        roles.check(FILLER_ROLE, msg.sender);
    }
}

/// It only looks gated: anyone can put themselves on the list.
contract ByOpenList is Depot {
    mapping(address solver => bool) private isListed;

    constructor(uint32 localEid) Depot(localEid) {}

    function registerSolver() external {
        isListed[msg.sender] = true;
    }

    function admit(bytes32, bytes calldata) internal view override {
        require(isListed[msg.sender], "not listed");
    }
}
