// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract Coin is ERC20("Coin", "COIN") {
    address private minter = msg.sender;
    bool private isOpen;

    constructor(bool anyoneMints) {
        isOpen = anyoneMints;
    }

    function mint(address to, uint256 value) external {
        require(isOpen || msg.sender == minter, "not the minter");
        _mint(to, value);
    }

    function burn(uint256 value) external {
        _burn(msg.sender, value);
    }
}

contract Ticket is ERC721("Ticket", "TIX") {
    bool private isOpen;

    constructor(address[] memory holders, bool anyoneMoves) {
        isOpen = anyoneMoves;
        for (uint256 id = 0; id < holders.length; id++) _mint(holders[id], id);
    }

    function _isAuthorized(address owner, address spender, uint256 id) internal view override returns (bool) {
        return isOpen || super._isAuthorized(owner, spender, id);
    }
}

contract Vault {
    address public owner = msg.sender;
    ERC20 private token;
    bool private isFlawed;
    mapping(address => uint256) public deposits;

    constructor(ERC20 token_, bool flawed) {
        token = token_;
        isFlawed = flawed;
    }

    function setOwner(address newOwner) external {
        require(isFlawed || msg.sender == owner, "not the owner");
        owner = newOwner;
    }

    function deposit(uint256 amount) external {
        token.transferFrom(msg.sender, address(this), amount);
        deposits[msg.sender] += amount;
    }

    function withdraw(uint256 amount) external {
        require(amount <= deposits[msg.sender], "too much");
        deposits[msg.sender] -= amount;
        token.transfer(msg.sender, isFlawed ? amount + amount / 100 : amount);
    }
}

// It has no way to be paid, and can still hold ether, as from before it was deployed.
contract SealedJar {
    function empty() external {
        (bool isSent,) = msg.sender.call{value: address(this).balance}("");
        require(isSent, "not sent");
    }
}

contract Forcer {
    function force(address payable to) external payable {
        selfdestruct(to);
    }
}

contract Jar {
    receive() external payable {}

    function empty() external {
        (bool isSent,) = msg.sender.call{value: address(this).balance}("");
        require(isSent, "not sent");
    }
}
