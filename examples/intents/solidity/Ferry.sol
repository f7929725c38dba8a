// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {IERC20} from "./Payments.sol";

interface IMailbox {
    function localDomain() external view returns (uint32);
    function dispatch(uint32 domain, bytes32 receiver, bytes calldata body) external payable;
}

/// It lives behind a proxy, learns its chain from a messenger, has a route for each other chain, and charges a fare in ether.
contract Ferry {
    event Sent(bytes32 indexed transferId, uint32 dst);

    uint256 public constant FARE = 0.0013 ether;

    struct Held {
        address token;
        uint256 amount;
        bool isSettled;
    }

    bool private isInitialized;
    address public owner;
    IMailbox public mailbox;
    mapping(uint32 domain => bytes32) public peers;
    mapping(bytes32 transferId => Held) public held;
    mapping(bytes32 transferId => bool) public isDelivered;

    constructor() {
        isInitialized = true;
    }

    function initialize(address owner_, IMailbox mailbox_) external {
        require(!isInitialized, "initialized");
        isInitialized = true;
        (owner, mailbox) = (owner_, mailbox_);
    }

    function setPeer(uint32 domain, bytes32 peer) external {
        require(msg.sender == owner, "not the owner");
        peers[domain] = peer;
    }

    function send(uint64 seq, uint32 src, uint32 dst, address tkn, uint256 amt, address rcpt, uint64 goodTil)
        external
        payable
    {
        bytes32 transferId = keccak256(abi.encode(msg.sender, seq));
        require(msg.value == FARE, "wrong fare");
        require(peers[dst] != 0 && rcpt != address(0), "no route");
        require(src == mailbox.localDomain(), "not from here");
        require(block.timestamp <= goodTil, "too late to send");
        require(held[transferId].amount == 0, "sent before");
        held[transferId] = Held(tkn, amt, false);
        require(IERC20(tkn).transferFrom(msg.sender, address(this), amt));
        emit Sent(transferId, dst);
    }

    function deliver(bytes32 transferId, uint32 src, uint32 dst, address tkn, uint256 amt, address rcpt, uint64 goodTil)
        external
        payable
    {
        require(peers[src] != 0, "no route");
        require(dst == mailbox.localDomain(), "not for here");
        require(block.timestamp <= goodTil, "too late to deliver");
        require(!isDelivered[transferId], "delivered before");
        isDelivered[transferId] = true;
        require(IERC20(tkn).transferFrom(msg.sender, rcpt, amt));
        mailbox.dispatch{value: msg.value}(src, peers[src], abi.encode(transferId, msg.sender, dst, goodTil));
    }

    function handle(uint32 origin, bytes32 sender, bytes calldata body) external {
        require(msg.sender == address(mailbox) && sender == peers[origin], "not from a peer");
        (bytes32 transferId, address solver) = abi.decode(body, (bytes32, address));
        Held storage deposit = held[transferId];
        require(!deposit.isSettled, "settled before");
        deposit.isSettled = true;
        require(IERC20(deposit.token).transfer(solver, deposit.amount));
    }
}
