// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface IToken {
    function balanceOf(address who) external view returns (uint256);
    function transfer(address to, uint256 value) external returns (bool);
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

interface IProver {
    function claimantOf(bytes32 id) external view returns (address);
}

struct Bounty {
    uint64 nonce;
    uint64 dstChainId;
    address token;
    uint256 amount;
    uint64 deadline;
}

/// It hands on what was sent to its address before it was made.
contract Vault {
    constructor() {
        (address token, address payee) = Vaults(msg.sender).payout();
        IToken(token).transfer(payee, IToken(token).balanceOf(address(this)));
    }
}

/// It is sound. Each order's tokens lie in a vault, and a solver who has a role may turn an order down at any time.
contract Vaults {
    struct Payout {
        address token;
        address payee;
    }

    address private immutable owner = msg.sender;
    address private immutable prover;
    Payout public payout;
    mapping(address => uint256) private rolesOf;
    mapping(bytes32 id => address) private makerOf;
    mapping(bytes32 id => bool) private isOver;

    constructor(address prover_) {
        prover = prover_;
    }

    function grantRoles(address user, uint256 roles) external {
        require(msg.sender == owner, "not the owner");
        rolesOf[user] |= roles;
    }

    function fund(Bounty calldata bounty) external {
        bytes32 id = keccak256(abi.encode(bounty));
        require(makerOf[id] == address(0) && block.timestamp < bounty.deadline, "unfit");
        makerOf[id] = msg.sender;
        bytes32 place = keccak256(abi.encodePacked(hex"ff", this, id, keccak256(type(Vault).creationCode)));
        IToken(bounty.token).transferFrom(msg.sender, address(uint160(uint256(place))), bounty.amount);
    }

    /// The fill was on another chain, so this may come after the deadline.
    function withdraw(Bounty calldata bounty) external {
        bytes32 id = keccak256(abi.encode(bounty));
        end(id, bounty.token, IProver(prover).claimantOf(id));
    }

    function cancel(Bounty calldata bounty) external {
        require(rolesOf[msg.sender] != 0, "no solver");
        bytes32 id = keccak256(abi.encode(bounty));
        end(id, bounty.token, makerOf[id]);
    }

    function end(bytes32 id, address token, address payee) private {
        require(!isOver[id] && payee != address(0), "over");
        isOver[id] = true;
        payout = Payout(token, payee);
        new Vault{salt: id}();
    }
}
