// SPDX-License-Identifier: Apache-2.0
// Contracts that do one of each thing that the EVM's adapter must get right.
pragma solidity ^0.8.24;

library Doubling {
    function twice(uint256 number) external pure returns (uint256) {
        return number * 2;
    }
}

contract Linked {
    function twice(uint256 number) external pure returns (uint256) {
        return Doubling.twice(number);
    }
}

contract Child {
    error TooLarge(uint256 asked, uint256 most);
    event Bumped(address indexed by, uint256 count);

    uint256 public immutable MOST;
    uint256 public count;

    constructor(uint256 most) payable {
        require(most != 13, "unlucky");
        MOST = most;
    }

    function bump(uint256 by) external payable returns (uint256) {
        if (by > MOST) revert TooLarge(by, MOST);
        count += by;
        emit Bumped(msg.sender, count);
        return count;
    }

    function check(bool holds) external pure {
        assert(holds);
    }

    receive() external payable {
        count += 1;
    }
}

contract Ephemeral {
    constructor(address payable heir) payable {
        selfdestruct(heir);
    }
}

contract Lab {
    enum Phase {
        Open,
        Shut
    }

    struct Order {
        address maker;
        uint64 deadline;
        bool isFilled;
        uint256 amount;
    }

    struct Bundle {
        string label;
        int16[2] pair;
        bytes[] blobs;
        Order order;
    }

    error NotOwner(address caller);
    error CallFailed();
    event Deposited(address indexed who, uint256 amount);
    event Noted(string indexed topic, string text);
    event Quiet(uint256 indexed number) anonymous;

    address public owner;
    int8 public tilt;
    Phase public phase;
    uint256 public total;
    mapping(address => uint256) public deposits;
    mapping(address holder => mapping(uint256 id => Order)) public orders;
    mapping(string => bytes4) public tags;
    uint64[] public marks;
    Child[] public children;
    string public note;

    constructor(uint256 start) payable {
        owner = msg.sender;
        total = start;
    }

    function deposit() external payable {
        deposits[msg.sender] += msg.value;
        emit Deposited(msg.sender, msg.value);
    }

    function withdraw(uint256 amount) external {
        deposits[msg.sender] -= amount;
        (bool isSent,) = msg.sender.call{value: amount}("");
        require(isSent, "not sent");
    }

    function setTotal(uint256 value) external {
        if (msg.sender != owner) revert NotOwner(msg.sender);
        total = value;
    }

    function shut(int8 newTilt) external {
        tilt = newTilt;
        phase = Phase.Shut;
    }

    function place(uint256 id, uint256 amount, uint32 lasts) external {
        orders[msg.sender][id] = Order(msg.sender, uint64(block.timestamp + lasts), false, amount);
    }

    function fill(address holder, uint256 id) external {
        Order storage order = orders[holder][id];
        require(block.timestamp <= order.deadline, "late | or absent");
        order.isFilled = true;
    }

    function mark(uint64 value) external {
        marks.push(value);
    }

    function unmark() external {
        marks.pop();
    }

    function write(string calldata text) external {
        note = text;
        tags[text] = bytes4(keccak256(bytes(text)));
        emit Noted(text, text);
        emit Quiet(bytes(text).length);
    }

    function make(uint256 most) external payable returns (Child child) {
        child = new Child{value: msg.value}(most);
        children.push(child);
    }

    function makeSalted(uint8 salt) external returns (Child) {
        return new Child{salt: bytes32(uint256(salt))}(100);
    }

    function bequeath(address payable heir) external payable {
        new Ephemeral{value: msg.value}(heir);
    }

    function childCount() external view returns (uint256) {
        return children.length;
    }

    function bumpChild(uint256 index, uint256 by) external payable returns (uint256) {
        return children[index].bump{value: msg.value}(by);
    }

    /// Makes any call, and hides why it failed.
    function relay(address to, bytes calldata data, bool insists) external returns (bool isDone) {
        total += 1;
        (isDone,) = to.call(data);
        if (insists && !isDone) revert CallFailed();
    }

    function tip(address payable to) external payable {
        to.transfer(msg.value);
    }

    function divide(uint256 top, uint256 bottom) external pure returns (uint256) {
        return top / bottom;
    }

    function check(bool holds) external {
        total += 1;
        assert(holds);
    }

    function halt() external {
        total += 1;
        assembly {
            invalid()
        }
    }

    function spin() external {
        while (true) total += 1;
    }

    function revertWith(bytes memory data) external pure {
        assembly {
            revert(add(data, 32), mload(data))
        }
    }

    function returnAsByte(bytes memory data) external returns (uint8) {
        total += 1;
        assembly {
            return(add(data, 32), mload(data))
        }
    }

    function echo(Bundle calldata bundle) external pure returns (Bundle memory) {
        return bundle;
    }

    function pair(uint256, bool flag) external pure returns (uint256, bool) {
        return (7, flag);
    }

    function add(uint256 left) external pure returns (uint256) {
        return left + 1;
    }

    function add(uint256 left, uint256 right) external pure returns (uint256) {
        return left + right;
    }

    function add(int256 left, int256 right) external pure returns (int256) {
        return left + right;
    }

    function context() external view returns (address sender, uint256 number, uint256 time, uint256 chainId) {
        return (msg.sender, block.number, block.timestamp, block.chainid);
    }

    /// One thing that a view can depend on.
    function observe(uint8 what, address who) external view returns (uint256 seen) {
        if (what == 0) return block.number;
        if (what == 1) return block.timestamp;
        if (what == 2) return block.prevrandao;
        if (what == 3) return uint256(blockhash(1_000_002));
        if (what == 4) return who.balance;
        if (what == 5) return address(this).balance;
        if (what == 6) return deposits[msg.sender];
        if (what == 7) return block.chainid;
        if (what == 8) return who.code.length;
        if (what == 9) return uint256(who.codehash);
        // What a call that fails has read decides the result too.
        (bool isDone,) = address(this).staticcall(abi.encodeCall(this.marks, (0)));
        return isDone ? 1 : 0;
    }

    function recover(bytes32 hash, uint8 v, bytes32 r, bytes32 s) external pure returns (address) {
        return ecrecover(hash, v, r, s);
    }

    function digest(bytes calldata data) external pure returns (bytes32, bytes20) {
        return (sha256(data), ripemd160(data));
    }

    function unlock(uint256 code) external {
        if (code == 0xC0FFEE1234567890ABCDEF) phase = Phase.Shut;
    }
}

contract Proxy {
    bytes32 private constant IMPLEMENTATION = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;

    constructor(address code) {
        assembly {
            sstore(IMPLEMENTATION, code)
        }
    }

    fallback() external payable {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let isDone := delegatecall(gas(), sload(IMPLEMENTATION), 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(isDone) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

/// An ERC-20. A flawed one credits a transfer to oneself without debiting it.
contract Coin {
    event Transfer(address indexed from, address indexed to, uint256 value);

    bool private immutable IS_FLAWED;
    uint256 public totalSupply;
    mapping(address account => uint256) public balanceOf;

    constructor(address[] memory holders, bool isFlawed) {
        IS_FLAWED = isFlawed;
        for (uint256 i = 0; i < holders.length; i++) {
            balanceOf[holders[i]] += 1000;
            totalSupply += 1000;
            emit Transfer(address(0), holders[i], 1000);
        }
    }

    function transfer(address to, uint256 value) external returns (bool) {
        uint256 received = balanceOf[to];
        balanceOf[msg.sender] -= value;
        balanceOf[to] = (IS_FLAWED ? received : balanceOf[to]) + value;
        emit Transfer(msg.sender, to, value);
        return true;
    }
}
