// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

/// An ERC-20 that anyone may mint, with ERC-2612's permit. It also wraps ether. Its code is placed, and so it has no constructor.
contract Token {
    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    error InsufficientBalance();
    error InsufficientAllowance();
    error InvalidPermit();

    string public constant name = "Token";
    string public constant symbol = "TOKEN";
    uint8 public constant decimals = 6;

    uint256 public totalSupply;
    mapping(address account => uint256) public balanceOf;
    mapping(address owner => mapping(address spender => uint256)) public allowance;
    mapping(address owner => uint256) public nonces;

    receive() external payable {
        move(address(0), msg.sender, msg.value);
    }

    function transfer(address to, uint256 value) external returns (bool) {
        move(msg.sender, to, value);
        return true;
    }

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        spend(from, value);
        move(from, to, value);
        return true;
    }

    function approve(address spender, uint256 value) external returns (bool) {
        allow(msg.sender, spender, value);
        return true;
    }

    function mint(address to, uint256 value) external returns (bool) {
        move(address(0), to, value);
        return true;
    }

    function burn(uint256 value) external {
        move(msg.sender, address(0), value);
    }

    function burn(address from, uint256 value) external {
        burnFrom(from, value);
    }

    function burnFrom(address from, uint256 value) public {
        spend(from, value);
        move(from, address(0), value);
    }

    function deposit() external payable {
        move(address(0), msg.sender, msg.value);
    }

    function withdraw(uint256 value) external {
        move(msg.sender, address(0), value);
        (bool isSent,) = msg.sender.call{value: value}("");
        require(isSent);
    }

    function permit(address owner, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s)
        external
    {
        bytes32 kind = keccak256("Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)");
        bytes32 terms = keccak256(abi.encode(kind, owner, spender, value, nonces[owner]++, deadline));
        address signer = ecrecover(keccak256(abi.encodePacked(hex"1901", DOMAIN_SEPARATOR(), terms)), v, r, s);
        if (signer != owner || signer == address(0) || block.timestamp > deadline) revert InvalidPermit();
        allow(owner, spender, value);
    }

    function DOMAIN_SEPARATOR() public view returns (bytes32) {
        bytes32 kind = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        return keccak256(abi.encode(kind, keccak256(bytes(name)), keccak256("1"), block.chainid, this));
    }

    function allow(address owner, address spender, uint256 value) private {
        allowance[owner][spender] = value;
        emit Approval(owner, spender, value);
    }

    function spend(address owner, uint256 value) private {
        if (owner == msg.sender) return;
        if (allowance[owner][msg.sender] < value) revert InsufficientAllowance();
        allowance[owner][msg.sender] -= value;
    }

    function move(address from, address to, uint256 value) private {
        if (from == address(0)) totalSupply += value;
        else if (balanceOf[from] < value) revert InsufficientBalance();
        else balanceOf[from] -= value;
        if (to == address(0)) totalSupply -= value;
        else balanceOf[to] += value;
        emit Transfer(from, to, value);
    }
}
