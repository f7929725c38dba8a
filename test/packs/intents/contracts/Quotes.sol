// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface IWrapped {
    function deposit() external payable;
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

interface IBus {
    function post(bytes calldata message) external payable;
}

struct Quote {
    uint64 id;
    uint64 dstChainId;
    address token;
    uint256 amount;
    address receiver;
    uint64 deadline;
}

/// It is sound, and has habits that could each pass for a fault.
contract Quotes {
    event Deposited(Quote quote);

    address private immutable owner = msg.sender;
    address private immutable messageBus;
    address private nativeWrap;
    uint64 private count;
    mapping(address token => uint256) private limitOf;
    mapping(uint64 id => uint256[]) private amountsOf;
    mapping(bytes32 quote => bool) private isFilled;

    constructor(address messageBus_) {
        messageBus = messageBus_;
    }

    function setNativeWrap(address nativeWrap_) external {
        require(msg.sender == owner, "not the owner");
        nativeWrap = nativeWrap_;
    }

    function updateToken(address token, uint256 transferLimit) external {
        require(msg.sender == owner, "not the owner");
        limitOf[token] = transferLimit;
    }

    /// Its own count, from 0, takes the place of the caller's id.
    function deposit(Quote memory quote, uint64 submissionDeadline) external {
        require(block.timestamp < submissionDeadline && submissionDeadline < quote.deadline, "unfit deadline");
        require(quote.amount <= limitOf[quote.token], "over the limit");
        quote.id = count++;
        amountsOf[quote.id] = [quote.amount, quote.amount];
        IWrapped(quote.token).transferFrom(msg.sender, address(this), quote.amount);
        emit Deposited(quote);
    }

    function fillWrapped(Quote calldata quote) external {
        require(quote.token == nativeWrap, "another token");
        require(quote.dstChainId == block.chainid && block.timestamp <= quote.deadline, "unfit");
        require(!isFilled[keccak256(abi.encode(quote))], "filled");
        isFilled[keccak256(abi.encode(quote))] = true;
        IWrapped(quote.token).transferFrom(msg.sender, quote.receiver, quote.amount);
    }

    /// It tells the other chain of a fill. Its payment is the messenger's fee, and its name begins as a deposit's does.
    function sendUnlock(Quote calldata quote, string calldata route) external payable {
        require(keccak256(bytes(route)) == bytes32(uint256(1)), "no such route");
        isFilled[keccak256(abi.encode(quote))] = true;
        IBus(messageBus).post{value: msg.value}(abi.encode(quote));
    }

    /// A messenger's hook, which this bridge does not use.
    function executeWithTransfer(address token, uint256 amount, uint64 srcChainId, uint64 nonce) external payable {
        require(msg.sender == messageBus, "not the message bus");
    }
}
